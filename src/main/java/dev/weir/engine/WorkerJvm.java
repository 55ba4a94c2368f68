package dev.weir.engine;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// The command line of a worker's JVM.
final class WorkerJvm {
  /// With the JVM's default reservations a worker cannot start within its address space. Its heap
  /// starts small, and its garbage dies young.
  private static final List<String> FLAGS =
      List.of(
          "-Xmx256m",
          "-Xms12m",
          "-Xmn6m",
          "-Xss8m",
          "-XX:+UseSerialGC",
          "-XX:CompressedClassSpaceSize=64m",
          "-XX:ReservedCodeCacheSize=64m",
          "-XX:TrimNativeHeapInterval=2000",
          "-XX:-UsePerfData",
          "-XX:+DisplayVMOutputToStderr",
          "-XX:+SuppressFatalErrorMessage",
          "-XX:-CreateCoredumpOnCrash",
          "-Xlog:disable",
          "-Duser.timezone=UTC",
          "--enable-native-access=ALL-UNNAMED");

  private static final String CACHE = "worker.aot";

  private WorkerJvm() {}

  /// A cache that does not fit this JVM or this jar is passed over in silence.
  static List<String> serving(Path temporaryFolder) {
    List<String> options = new ArrayList<>(List.of("-Djava.io.tmpdir=" + temporaryFolder));
    if (Files.exists(cache())) {
      options.add("-XX:AOTCache=" + cache());
    }
    return command(options, WorkerMain.class);
  }

  /// Runs `main` on a folder, and makes a cache from that run.
  static List<String> recording(Class<?> main, Path folder, Path output) {
    List<String> command =
        command(
            List.of(
                "-XX:AOTCacheOutput=" + output,
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-AOTRecordTraining"),
            main);
    command.add(folder.toString());
    return command;
  }

  private static List<String> command(List<String> options, Class<?> main) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(FLAGS);
    command.addAll(options);
    command.add("-cp");
    command.add(classPath().stream().map(Path::toString).collect(joining(File.pathSeparator)));
    command.add(main.getName());
    return command;
  }

  static Path cache() {
    return classPath().getFirst().resolveSibling(CACHE);
  }

  private static List<Path> classPath() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(entry -> !entry.isEmpty())
        .map(entry -> Path.of(entry).toAbsolutePath())
        .toList();
  }
}
