package dev.weir.scratch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.store.Ids;
import dev.weir.testing.DatabaseServer;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Caller;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Races on the shelf, which only PostgreSQL has, as SQLite's writers take turns.
class ShelfIT {
  private static final Shelf.Key KEY = new Shelf.Key(Shelf.Kind.VARIABLE, "step", "ana");
  private static final Duration LIFE = Duration.ofHours(1);

  @TempDir private Path folder;

  private final Set<String> stored = ConcurrentHashMap.newKeySet();
  private Runnable beforeOpening = () -> {};

  @ParameterizedTest
  @ValueSource(ints = {1, 300_000})
  void aNameThatIsBeingReplacedIsNeverMissingAndKeepsOneFile(int bytes) throws Exception {
    Path content = Files.write(folder.resolve("content"), new byte[bytes]);
    try (TestWeir weir = weir();
        ExecutorService threads = Executors.newCachedThreadPool()) {
      Shelf shelf = shelf(weir);
      Callable<Boolean> replace =
          () ->
              shelf.put(
                  new Shelf.Item(KEY, Ids.next("item"), "{}"),
                  content,
                  LIFE,
                  Statement.IfTaken.REPLACE);
      Callable<Boolean> read = () -> shelf.use(KEY, LIFE).isPresent();
      assertThat(replace.call()).isTrue();

      for (int round = 0; round < 100; round++) {
        for (Future<Boolean> done : threads.invokeAll(List.of(replace, read, replace, read))) {
          assertThat(done.get()).isTrue();
        }
      }

      assertThat(stored).hasSize(bytes == 1 ? 0 : 1);
    }
  }

  @Test
  void anItemThatIsReplacedWhileItIsFetchedCountsAsGone() throws IOException {
    Path content = Files.write(folder.resolve("content"), new byte[300_000]);
    try (TestWeir weir = weir()) {
      Shelf shelf = shelf(weir);
      Shelf.Item item = new Shelf.Item(KEY, "old", "{}");
      shelf.put(item, content, LIFE, Statement.IfTaken.REPLACE);
      SharedEntries entries = new SharedEntries(shelf, new Caller.User("ana", "ana"), LIFE);
      Path copy = folder.resolve("copy");
      assertThatThrownBy(() -> entries.fetch(item, copy)).isInstanceOf(NoSuchFileException.class);

      beforeOpening = () -> shelf.remove(KEY, "old");

      assertThat(entries.fetch(item, copy)).isEmpty();
    }
  }

  private TestWeir weir() {
    return new TestWeir(folder, Map.of("control_database", DatabaseServer.controlDatabase(folder)));
  }

  private Shelf shelf(TestWeir weir) {
    return new Shelf(
        weir.weir().store(),
        new Blanks(),
        Map.of(),
        weir.weir().settings(),
        InstantSource.system());
  }

  /// Knows its files by name alone.
  private final class Blanks implements SharedFiles {
    @Override
    public void put(String name, Path file) {
      stored.add(name);
    }

    @Override
    public InputStream open(String name) throws IOException {
      beforeOpening.run();
      throw new NoSuchFileException(name);
    }

    @Override
    public void delete(String name) {
      stored.remove(name);
    }
  }
}
