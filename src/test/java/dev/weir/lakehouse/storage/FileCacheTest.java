package dev.weir.lakehouse.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.engine.RemoteFile;
import dev.weir.testing.WeirProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileCacheTest {
  @TempDir Path root;
  private final List<String> fetched = new CopyOnWriteArrayList<>();

  /// Holds a file of 60 bytes, and is half way through fetching one of 20, until it is killed.
  static final class OtherProcess {
    private OtherProcess() {}

    public static void main(String[] arguments) throws Exception {
      Path root = Path.of(arguments[0]);
      FileCache cache = new FileCache(root, 100, Duration.ZERO);
      RemoteFile.Held _ =
          cache.hold(
              List.of(
                  new RemoteFile(
                      root.resolve("db/theirs"),
                      60,
                      file -> Files.write(file, new byte[60]),
                      cache)));
      RemoteFile.Held _ =
          cache.hold(
              List.of(
                  new RemoteFile(
                      root.resolve("db/half"),
                      20,
                      file -> {
                        Files.write(file, new byte[10]);
                        System.out.println("holding");
                        int _ = System.in.read();
                      },
                      cache)));
    }
  }

  private RemoteFile.Held hold(long bytes, String... names) throws InterruptedException {
    FileCache cache = new FileCache(root, 100, Duration.ZERO);
    return cache.hold(
        Stream.of(names)
            .map(
                name ->
                    new RemoteFile(
                        root.resolve("db").resolve(name),
                        bytes,
                        file -> {
                          fetched.add(name);
                          Files.write(file, new byte[(int) bytes]);
                        },
                        cache))
            .toList());
  }

  private List<String> cached() throws IOException {
    try (Stream<Path> files = Files.list(root.resolve("db"))) {
      return files.map(file -> file.getFileName().toString()).toList();
    }
  }

  @Test
  void theLeastRecentlyUsedCopyMakesRoom() throws Exception {
    for (String name : List.of("a", "b", "a", "c")) {
      hold(40, name).close();
    }

    assertThat(fetched).containsExactly("a", "b", "c");
    assertThat(cached()).containsExactlyInAnyOrder("a", "c");
  }

  @Test
  void aCopyInUseStaysHoweverOldItIs() throws Exception {
    try (RemoteFile.Held _ = hold(40, "old")) {
      hold(40, "b").close();
      hold(40, "c").close();

      assertThatThrownBy(() -> hold(70, "large"))
          .hasMessageContaining("full of what other queries");
      assertThat(cached()).containsExactlyInAnyOrder("old", "c");
    }
    hold(70, "large").close();
    assertThat(cached()).containsExactly("large");
  }

  @Test
  void moreThanTheCacheHoldsIsRefusedBeforeAnyFetch() {
    assertThatThrownBy(() -> hold(3 << 20, "a", "b", "a"))
        .hasMessageContainingAll("6.0 MB", "storage_cache");
    assertThat(fetched).isEmpty();
  }

  @Test
  void anotherProcessKeepsItsCopiesUntilItIsKilled() throws Exception {
    Process other = new ProcessBuilder(WeirProcess.java(OtherProcess.class, root)).start();
    try {
      assertThat(other.inputReader(UTF_8).readLine()).isEqualTo("holding");
      assertThatThrownBy(() -> hold(30, "ours")).hasMessageContaining("full of what other queries");
      hold(20, "small").close();
      assertThat(cached()).hasSize(3).contains("theirs", "small");
    } finally {
      other.destroyForcibly().waitFor();
    }

    hold(90, "ours").close();

    assertThat(cached()).containsExactly("ours");
  }

  @Test
  void aFailedFetchStopsTheOthersAndLeavesNothing() throws Exception {
    FileCache cache = new FileCache(root, 100, Duration.ZERO);
    CountDownLatch started = new CountDownLatch(1);
    RemoteFile endless =
        new RemoteFile(
            root.resolve("db/endless"),
            50,
            file -> {
              Files.write(file, new byte[1]);
              started.countDown();
              new CountDownLatch(1).await();
            },
            cache);
    RemoteFile broken =
        new RemoteFile(
            root.resolve("db/broken"),
            50,
            _ -> {
              started.await();
              throw new IOException("broken");
            },
            cache);

    assertThatThrownBy(() -> cache.hold(List.of(endless, broken))).hasMessageContaining("broken");

    assertThat(cached()).isEmpty();
    hold(100, "all").close();
  }

  @Test
  void whateverIsHeldIsThereWhileManyCompete() throws Exception {
    FileCache cache = new FileCache(root, 100, Duration.ofMinutes(5));
    Transfers.each(
        List.of(1, 2, 3, 4),
        4,
        seed -> {
          Random random = new Random(seed);
          for (int round = 0; round < 40; round++) {
            List<RemoteFile> files =
                random
                    .ints(2, 0, 30)
                    .mapToObj(
                        name ->
                            new RemoteFile(
                                root.resolve("db/" + name),
                                12,
                                file -> Files.write(file, new byte[12]),
                                cache))
                    .toList();
            try (RemoteFile.Held _ = cache.hold(files)) {
              assertThat(files).allSatisfy(file -> assertThat(file.copy()).hasSize(12));
            }
          }
        });

    assertThat(cached()).hasSizeLessThanOrEqualTo(100 / 12);
  }
}
