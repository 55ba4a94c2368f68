package dev.weir.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.mcp.Era;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// A `weir serve` process, and what can be seen of it from outside, on Linux.
final class Server implements AutoCloseable {
  static final Duration HANG = Duration.ofMinutes(4);

  /// The launcher's, and one so that a full collection leaves no dead space to be counted as used.
  private static final List<String> MEMORY_OPTIONS =
      List.of("-Xms80m", "-XX:TrimNativeHeapInterval=2000", "-XX:MarkSweepDeadRatio=0");

  /// What the server holds while it is at rest.
  ///
  /// @param heapRoomMegabytes what the JVM keeps for its heap, which follows the peak of the load
  /// @param threadsAtWork not the idle ones of pools
  record Footprint(
      long heapMegabytes,
      long heapRoomMegabytes,
      long residentMegabytes,
      long threads,
      long threadsAtWork,
      long descriptors,
      long workers,
      long exports,
      long rollups,
      long otherTemporaryFiles) {
    long megabytesOutsideTheHeap() {
      return residentMegabytes - heapRoomMegabytes;
    }
  }

  private final Path folder;
  private final Process process;
  private final URI endpoint;
  private final Line monitor;

  /// It keeps its log and its temporary files in `folder`.
  Server(Path workspace, Path folder, String monitorsKey, Map<String, String> settings)
      throws IOException {
    this.folder = folder;
    Path temp = Files.createDirectories(folder.resolve("temp"));
    ProcessBuilder builder =
        new ProcessBuilder(
                new ArrayList<>(
                    WeirProcess.command(
                        "serve",
                        "--port",
                        0,
                        "-w",
                        workspace,
                        "--temp-folder",
                        temp,
                        "--allow-path",
                        workspace)))
            .redirectError(folder.resolve("log").toFile());
    settings.forEach(
        (name, value) -> builder.environment().put("WEIR_" + name.toUpperCase(Locale.ROOT), value));
    builder.command().addAll(1, MEMORY_OPTIONS);
    process = builder.start();
    String greeting = process.inputReader(UTF_8).readLine();
    assertThat(greeting).as(log()).isNotNull();
    endpoint = URI.create(greeting.replace("Weir serves MCP at ", ""));
    monitor = new Line(endpoint, monitorsKey, Era.HANDSHAKE);
  }

  Line connect(Organisation.User user, Era era) {
    return new Line(endpoint, user.key(), era);
  }

  /// A child that is still being spawned is not yet one.
  List<ProcessHandle> workers() {
    return process
        .children()
        .filter(child -> child.info().command().orElse("").endsWith("/java"))
        .toList();
  }

  String log() throws IOException {
    return Files.readString(folder.resolve("log"));
  }

  /// The sum of the samples whose name and labels match.
  long metric(String pattern) throws IOException, InterruptedException {
    return monitor
        .get(endpoint.resolve("/metrics"))
        .lines()
        .filter(line -> line.matches(pattern + " \\S+"))
        .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  /// Of the server and its workers together.
  Duration processorTime() {
    return Stream.concat(Stream.of(process.toHandle()), process.children())
        .flatMap(each -> each.info().totalCpuDuration().stream())
        .reduce(Duration.ZERO, Duration::plus);
  }

  void awaitRest() {
    awaitThat(() -> metric("weir_query_slots_(busy|waiting)") == 0);
  }

  static void awaitThat(Callable<Boolean> condition) {
    await().atMost(HANG).pollInterval(Duration.ofMillis(10)).until(condition);
  }

  /// The stacks of the threads that are in Weir's code, virtual ones too.
  List<String> stacks() throws IOException, InterruptedException {
    Path dump = folder.resolve("threads.json");
    diagnose("Thread.dump_to_file", "-overwrite", "-format=json", dump.toString());
    return Json.MAPPER.readTree(dump).findValues("stack").stream()
        .map(Object::toString)
        .filter(stack -> stack.contains("dev.weir"))
        .toList();
  }

  Footprint footprint() throws IOException, InterruptedException {
    awaitRest();
    diagnose("GC.run");
    List<String> files = descendants(folder.resolve("temp")).map(Path::toString).toList();
    long exports = files.stream().filter(file -> file.endsWith(".csv")).count();
    long rollups = files.stream().filter(file -> file.matches(".*/rollups[^/]*/.*")).count();
    Path own = Path.of("/proc", Long.toString(process.pid()));
    return new Footprint(
        metric("weir_heap_used_bytes") >> 20,
        Pattern.compile("total (\\d+)K")
                .matcher(diagnose("GC.heap_info"))
                .results()
                .mapToLong(generation -> Long.parseLong(generation.group(1)))
                .sum()
            >> 10,
        Long.parseLong(
                Files.readString(own.resolve("status"))
                    .replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1"))
            >> 10,
        children(own.resolve("task")).count(),
        stacks().size(),
        children(own.resolve("fd")).count(),
        workers().size(),
        exports,
        rollups,
        files.size() - exports - rollups);
  }

  @CanIgnoreReturnValue
  private String diagnose(String... command) throws IOException, InterruptedException {
    Path tool = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    WeirProcess.Finished run =
        WeirProcess.finish(
            new ProcessBuilder(
                Stream.concat(
                        Stream.of(tool.toString(), Long.toString(process.pid())),
                        Stream.of(command))
                    .toList()));
    assertThat(run.status()).as(run::toString).isZero();
    return run.out();
  }

  /// `Files.walk` would fail on a file that goes meanwhile.
  private static Stream<Path> descendants(Path folder) {
    return children(folder).flatMap(child -> Stream.concat(Stream.of(child), descendants(child)));
  }

  private static Stream<Path> children(Path folder) {
    return Stream.of(Objects.requireNonNullElse(folder.toFile().list(), new String[0]))
        .map(folder::resolve);
  }

  @Override
  public void close() {
    monitor.close();
    List<ProcessHandle> workers = workers();
    process.destroyForcibly().onExit().join();
    workers.forEach(worker -> worker.onExit().join());
  }
}
