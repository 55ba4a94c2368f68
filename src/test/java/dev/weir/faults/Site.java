package dev.weir.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.config.Folders;
import dev.weir.http.HttpDoor;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Caller;
import dev.weir.tool.Outcome;
import dev.weir.wiring.DoorWiring;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/// A workspace with a server of its own, and the record of what it has acknowledged.
///
/// All that Weir stores lies in `disk`: the workspace, a backup, and another workspace. The test's
/// own files and Weir's temporary ones lie in `aside`.
final class Site implements AutoCloseable {
  static final String OF_BACKUP = "backup: ";
  static final String OF_OTHER = "other: ";

  final Path disk;
  final Path aside;
  final Path workspace;
  final Path other;
  final Path backup;
  final Path temp;
  final String key;
  private final TestWeir weir;
  private final HttpDoor door;
  private SortedMap<String, String> acknowledged = new TreeMap<>();

  Site(Path disk, Path aside) throws IOException {
    this.disk = disk;
    this.aside = aside;
    workspace = disk.resolve("workspace");
    other = disk.resolve("elsewhere/other");
    backup = disk.resolve("backup.zip");
    temp = Files.createDirectories(aside.resolve("temp"));
    write(
        workspace.resolve("squirrels.yml"),
        "{project_variables: {name: shop, major_version: 1}, datasets: [{name: both}]}");
    write(
        workspace.resolve("models/federates/both.sql"),
        "FROM {{ ref('early') }} AS e, {{ ref('late') }} AS l SELECT e.n AS a, l.n AS b");
    write(workspace.resolve("weir.yml"), "audit_days: 30");
    writeBuilds(0);
    WeirProcess.runHere("user", "add", "ana", "--role", "admin", "-w", workspace);
    key = WeirProcess.runHere("key", "create", "ana", "-w", workspace).out().strip();
    weir = open(workspace);
    door = DoorWiring.serveHttp(weir.weir());
  }

  static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  void writeBuilds(int number) throws IOException {
    for (String model : List.of("early", "late")) {
      write(workspace.resolve("models/builds/" + model + ".yml"), "materialization: TABLE");
      write(workspace.resolve("models/builds/" + model + ".sql"), "SELECT " + number + " AS n");
    }
  }

  Agent owner() {
    return weir.owner();
  }

  URI server() {
    return door.endpoint();
  }

  String idOf(String database) {
    return weir.weir().lakehouse().named(Caller.OWNER, database).id();
  }

  SortedMap<String, String> acknowledged() {
    return acknowledged;
  }

  void acknowledge(Change change) {
    acknowledged = change.appliedTo(acknowledged);
  }

  /// Carries a change out in this process, where it must succeed.
  void make(Change change) throws IOException, InterruptedException {
    assertThat(attempt(change.request())).as("%s", change.request()).isEmpty();
    acknowledge(change);
  }

  /// Returns the refusal, if there is one.
  Optional<String> attempt(Request request) throws IOException, InterruptedException {
    return switch (request) {
      case Request.Command command -> {
        WeirProcess.Finished run = WeirProcess.runHere(wordsOf(command));
        yield Optional.of(run.out() + run.err()).filter(_ -> run.status() != 0);
      }
      case Request.ToolCall call -> refusalOf(call);
      case Request.Export export ->
          export.calls().stream().flatMap(call -> refusalOf(call).stream()).findFirst();
      case Request.CatalogCall call -> call.send(server(), key);
    };
  }

  /// With the workspace, unless the command names another.
  Object[] wordsOf(Request.Command command) {
    List<Object> words = new ArrayList<>(command.words());
    words.addAll(List.of("--temp-folder", temp));
    if (!words.contains("-w")) {
      words.addAll(List.of("-w", workspace));
    }
    return words.toArray();
  }

  private Optional<String> refusalOf(Request.ToolCall call) {
    return owner().toolbox().call(owner().call(), call.tool(), call.arguments())
            instanceof Outcome.Refused refused
        ? Optional.of(refused.text())
        : Optional.empty();
  }

  /// Closes the control database until its next use, so that whoever comes next has to open it as
  /// the first, and to recover what a kill has left.
  void letGo() {
    weir.weir().audit().table();
    weir.weir().store().close();
  }

  /// Leaves the control database as a request finds it: a server has it open, and a command not.
  void standBy(Request request) {
    letGo();
    if (!(request instanceof Request.Command)) {
      weir.weir().lakehouse().databases(Caller.OWNER);
    }
  }

  SortedMap<String, String> observe() throws IOException {
    SortedMap<String, String> facts = Facts.ofLakehouse(owner());
    if (Files.exists(workspace.resolve(".weir/builds/live.duckdb"))) {
      facts.put(
          "build",
          Facts.pairs(
              owner()
                  .ask("get_dataset_results_from_shop", "{dataset: 'both', parameters: {}}")
                  .path("data"),
              1));
    }
    for (Path export : exports()) {
      facts.put("export " + export.getFileName(), Files.readAllLines(export).size() + " lines");
    }
    if (Files.exists(backup)) {
      Path trial = aside.resolve("trial");
      assertThat(attemptRestore(trial).err()).isEmpty();
      observeAnew(trial).forEach((fact, value) -> facts.put(OF_BACKUP + fact, value));
      Folders.delete(trial);
    }
    observeAnew(other).forEach((fact, value) -> facts.put(OF_OTHER + fact, value));
    return facts;
  }

  /// With a Weir that remembers nothing.
  SortedMap<String, String> observeAnew(Path folder) {
    try (TestWeir fresh = open(folder)) {
      return Facts.ofLakehouse(fresh.owner());
    }
  }

  /// Removes the backup, the exports and the other workspace's state, but nothing that lies beside
  /// them.
  void clearOutputs() throws IOException {
    for (Path output : Stream.concat(exports().stream(), Stream.of(backup)).toList()) {
      Folders.delete(output);
    }
    Folders.delete(other.resolve(".weir"));
    Folders.delete(other.resolve("weir.yml"));
    acknowledged.keySet().removeIf(fact -> fact.matches("(export |backup: |other: ).*"));
  }

  private WeirProcess.Finished attemptRestore(Path folder) {
    return WeirProcess.runHere("restore", backup, "-w", folder);
  }

  private List<Path> exports() throws IOException {
    if (Files.notExists(workspace.resolve("exports"))) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(workspace.resolve("exports"))) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  private TestWeir open(Path folder) {
    return new TestWeir(folder, Map.of("port", "0", "temp_folder", temp.toString()));
  }

  @Override
  public void close() {
    door.close();
    weir.close();
  }
}
