package dev.weir.testing;

import dev.weir.config.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/// Runs a real server for as long as this JVM does.
public final class Servers {
  private static final String LOG = "server.log";

  private Servers() {}

  /// Distinct ports that were free a moment ago.
  public static List<Integer> freePorts(int count) throws IOException {
    if (count == 0) {
      return List.of();
    }
    try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      return Stream.concat(Stream.of(socket.getLocalPort()), freePorts(count - 1).stream())
          .toList();
    }
  }

  /// The server runs and logs in `folder`, which is removed at the end.
  static Process start(ProcessBuilder command, Path folder) throws IOException {
    command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    Process process =
        command
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(LOG).toFile())
            .start();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  process.destroyForcibly().onExit().join();
                  try {
                    Folders.delete(folder);
                  } catch (IOException e) {
                    throw new UncheckedIOException(e);
                  }
                }));
    return process;
  }

  /// Returns when `probe` no longer throws.
  static void await(Process process, Path folder, ThrowingRunnable probe) {
    Awaitility.await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofMillis(250))
        .failFast(
            () ->
                Assertions.assertThat(process.isAlive())
                    .as(Files.readString(folder.resolve(LOG)))
                    .isTrue())
        .ignoreExceptionsInstanceOf(Exception.class)
        .untilAsserted(probe);
  }
}
