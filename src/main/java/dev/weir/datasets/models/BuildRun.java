package dev.weir.datasets.models;

import static java.util.Objects.requireNonNull;

import dev.weir.config.Folders;
import dev.weir.datasets.models.connections.StatementFailure;
import dev.weir.engine.QueryFailure;
import dev.weir.engine.Sandbox;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.table.Value;
import dev.weir.tool.Call;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One build. It runs in a worker of its own, which can write only the folder of the next file, so
/// calls go on being served and nothing they read changes until the swap.
final class BuildRun {
  static final String PREVIOUS = "previous_build";

  private static final Logger LOG = LoggerFactory.getLogger(BuildRun.class);
  private static final String STAGING = "next-";

  /// A process holds a file's lock as a whole, so its own builds queue here first.
  private static final Map<Path, Lock> TURNS = new ConcurrentHashMap<>();

  private final ModelRuntime runtime;
  private final Call call;
  private final ModelSet set;
  private final SequencedMap<String, Rendered> builds;
  private final Inputs inputs;
  private final List<Model.Source> loaded;
  private final List<BuildReport.Built> report = new ArrayList<>();
  private final Map<String, LiveBuild.Entry> contents = new LinkedHashMap<>();

  BuildRun(ModelRuntime runtime, Call call, ModelSet set, SequencedMap<String, Rendered> builds) {
    this.runtime = runtime;
    this.call = call;
    this.set = set;
    this.builds = builds;
    inputs = new Inputs(set, builds, runtime.lake());
    loaded = set.all(Model.Source.class).stream().filter(Model.Source::isLoaded).toList();
  }

  /// Waits for any other build of this workspace to end.
  BuildReport run(Refresh refresh, List<Path> duckFiles) throws IOException, InterruptedException {
    runtime.workspace().createState();
    Path folder = Files.createDirectories(runtime.live().folder());
    Lock turn = TURNS.computeIfAbsent(folder.toRealPath(), _ -> new ReentrantLock(true));
    turn.lockInterruptibly();
    try (FileChannel lock =
            FileChannel.open(
                folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        FileLock _ = lock.lock()) {
      try {
        clearStaging(folder);
        Path next = Files.createTempDirectory(folder, STAGING).resolve("next.duckdb");
        write(next, refresh, duckFiles);
        runtime.live().replaceWith(next);
        return new BuildReport(List.copyOf(report));
      } finally {
        clearStaging(folder);
      }
    } finally {
      turn.unlock();
    }
  }

  private static void clearStaging(Path folder) throws IOException {
    try (DirectoryStream<Path> leftovers = Files.newDirectoryStream(folder, STAGING + "*")) {
      for (Path leftover : leftovers) {
        Folders.delete(leftover);
      }
    }
  }

  private void write(Path next, Refresh refresh, List<Path> duckFiles)
      throws IOException, InterruptedException {
    loaded.forEach(inputs::addOrigin);
    builds.values().forEach(inputs::add);
    Path root = runtime.workspace().root();
    String current = "build";
    try (Session session =
        runtime
            .engine()
            .openToWrite(call, sandbox(duckFiles), requireNonNull(next.getParent()), root)) {
      session.execute(
          Sql.of(
              "ATTACH %s AS "
                  + Relations.BUILT
                  + " (RECOVERY_MODE no_wal_writes, STORAGE_VERSION 'latest')",
              Sql.literal(next.toString())));
      session.execute(Sql.of("USE " + Relations.BUILT));
      inputs.attachTo(session);
      Map<String, LiveBuild.Entry> previous =
          refresh == Refresh.FULL ? Map.of() : previous(session);
      for (Model.Seed seed : set.all(Model.Seed.class)) {
        current = seed.name();
        session.executeOver(
            seed.rows(),
            rows -> Sql.of("CREATE TABLE %s AS FROM %s", Relations.built(seed.name()), rows));
        note(seed, "", OptionalLong.of(seed.rows().rowCount()), OptionalLong.empty());
      }
      for (Model.Source source : loaded) {
        current = source.name();
        SourceLoad load = new SourceLoad(session, runtime.connections(), source);
        LiveBuild.Entry before = previous.get(source.name());
        OptionalLong newRows = load.run(before == null ? "" : before.definition());
        note(
            source,
            load.definition(),
            OptionalLong.of(count(session, Relations.built(source.name()))),
            newRows);
      }
      for (Rendered build : builds.values()) {
        current = build.name();
        make(session, build);
      }
      LiveBuild.writeContents(session, contents);
      session.execute(Sql.of("CHECKPOINT " + Relations.BUILT));
      session.execute(Sql.of("USE memory"));
      session.execute(Sql.of("DETACH " + Relations.BUILT));
    } catch (QueryFailure | StatementFailure e) {
      throw Failures.of(call, current, e);
    }
  }

  /// A build may read the project's data files, but not what is hidden or holds settings.
  private Sandbox sandbox(List<Path> duckFiles) throws IOException {
    List<Path> folders = new ArrayList<>(inputs.lakeFolders());
    List<Path> files = new ArrayList<>(duckFiles);
    if (builds.values().stream().anyMatch(build -> build.query().readsFiles())) {
      try (Stream<Path> entries = Files.list(runtime.workspace().root())) {
        entries
            .filter(entry -> !entry.getFileName().toString().matches("\\..*|.*\\.yml"))
            .forEach(entry -> (Files.isDirectory(entry) ? folders : files).add(entry));
      }
    }
    return runtime.live().sandbox(folders, files);
  }

  /// A damaged build must not stand in the way of the next.
  private Map<String, LiveBuild.Entry> previous(Session session) throws InterruptedException {
    if (runtime.live().stamp().isEmpty()) {
      return Map.of();
    }
    try {
      runtime.live().attachAs(session, PREVIOUS);
      return LiveBuild.contents(session, PREVIOUS);
    } catch (QueryFailure e) {
      LOG.warn(
          "The last build cannot be read, so every source is loaded in full: {}", e.getMessage());
      return Map.of();
    }
  }

  private void make(Session session, Rendered build) throws InterruptedException {
    Sql relation = Relations.built(build.name());
    session.execute(
        Sql.of(
            "CREATE %s %s AS FROM %s",
            Sql.of(build.isTable() ? "TABLE" : "VIEW"),
            relation,
            Relations.subquery(Sql.of(build.query().text()))));
    note(
        requireNonNull(set.byName().get(build.name())),
        "",
        build.isTable() ? OptionalLong.of(count(session, relation)) : OptionalLong.empty(),
        OptionalLong.empty());
  }

  private void note(Model model, String definition, OptionalLong rows, OptionalLong newRows) {
    report.add(new BuildReport.Built(model.name(), model.kind(), rows, newRows));
    contents.put(model.name(), new LiveBuild.Entry(definition, lakeDatabases(model)));
  }

  /// Those that a build uses have been noted before it.
  private Set<String> lakeDatabases(Model model) {
    Set<String> databases = new TreeSet<>();
    Rendered build = builds.get(model.name());
    for (Model used : build == null ? List.of(model) : build.uses()) {
      Optional.ofNullable(inputs.scans().get(used.name()))
          .ifPresent(scan -> databases.add(scan.databaseId()));
      Optional.ofNullable(contents.get(used.name()))
          .ifPresent(entry -> databases.addAll(entry.lakeDatabases()));
    }
    return databases;
  }

  static long count(Session session, Sql relation) throws InterruptedException {
    return ((Value.Int)
            session.query(Sql.of("SELECT count(*) FROM %s", relation), 1).rows().cell(0, 0))
        .value();
  }
}
