package dev.weir.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.weir.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/// Runs the command line in a JVM of its own, as the launcher would.
public final class WeirProcess {
  public record Finished(int status, String out, String err) {}

  private WeirProcess() {}

  /// The words that start `weir` with these arguments, for a test that talks to the process.
  public static List<String> command(Object... arguments) {
    return java(Main.class, arguments);
  }

  /// The same for another main class.
  public static List<String> java(Class<?> main, Object... arguments) {
    return Stream.concat(
            Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()),
            Arrays.stream(arguments).map(Object::toString))
        .toList();
  }

  /// Runs `weir` to its end, with nothing on standard input.
  public static Finished run(Object... arguments) throws IOException, InterruptedException {
    return finish(new ProcessBuilder(command(arguments)));
  }

  /// Runs any program to its end, with nothing on standard input.
  public static Finished finish(ProcessBuilder program) throws IOException, InterruptedException {
    Process process = program.start();
    process.getOutputStream().close();
    CompletableFuture<String> err =
        CompletableFuture.supplyAsync(
            () -> process.errorReader(UTF_8).lines().map(line -> line + "\n").collect(joining()),
            Thread::startVirtualThread);
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Finished(process.waitFor(), out, err.join());
  }

  /// Runs `weir` in this JVM, which is much quicker.
  public static Finished runHere(Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    List<String> words = new ArrayList<>(Arrays.stream(arguments).map(Object::toString).toList());
    if (words.contains("-w")) {
      DatabaseServer.insteadOfSqlite(Path.of(words.get(words.indexOf("-w") + 1)))
          .ifPresent(uri -> words.add("--control-database=" + uri));
    }
    int status = Main.run(new PrintWriter(out), new PrintWriter(err), words.toArray(String[]::new));
    return new Finished(status, out.toString(), err.toString());
  }
}
