package dev.weir.datasets.models;

import static java.util.Objects.requireNonNull;

import dev.weir.datasets.models.connections.ConnectionCode;
import dev.weir.datasets.models.connections.Database;
import dev.weir.engine.Fixture;
import dev.weir.engine.Guard;
import dev.weir.engine.QueryFailure;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// What must be in place in a DuckDB instance for some queries to run. Its maps are by name.
final class Inputs {
  private final ModelSet set;
  private final Map<String, Rendered> builds;
  private final LakeTables lake;
  private final Map<String, Model.Seed> seeds = new LinkedHashMap<>();
  private final Map<String, LakeTables.Scan> scans = new LinkedHashMap<>();
  private final Set<Database> databases = new LinkedHashSet<>();
  private final Set<String> built = new LinkedHashSet<>();
  private boolean readsBuild;

  Inputs(ModelSet set, Map<String, Rendered> builds, LakeTables lake) {
    this.set = set;
    this.builds = builds;
    this.lake = lake;
  }

  void add(Rendered rendered) {
    rendered.connection().ifPresent(databases::add);
    if (rendered.connection().isEmpty()) {
      readsBuild |= rendered.query().mentions(Relations.BUILT);
      set.duckFiles().stream()
          .filter(file -> rendered.query().mentions(file.catalog()))
          .forEach(databases::add);
    }
    rendered.uses().forEach(this::add);
  }

  private void add(Model model) {
    switch (model) {
      case Model.Seed seed -> seeds.put(seed.name(), seed);
      case Model.Source source when !source.isLoaded() -> addOrigin(source);
      case Model.Source source -> built.add(source.name());
      case Model.Build build -> {
        Rendered rendered = requireNonNull(builds.get(build.name()));
        if (built.add(build.name()) && !rendered.isTable()) {
          add(rendered);
        }
      }
      case Model.Dbview _, Model.Federate _ -> {}
    }
  }

  void addOrigin(Model.Source source) {
    switch (source.origin()) {
      case Model.Origin.Connected(Database database) -> databases.add(database);
      case Model.Origin.Lake(String database) ->
          scans.computeIfAbsent(source.name(), _ -> lake.scan(database, source.table()));
    }
  }

  Collection<Model.Seed> seeds() {
    return seeds.values();
  }

  Map<String, LakeTables.Scan> scans() {
    return scans;
  }

  /// The models that the build must hold.
  Set<String> built() {
    return built;
  }

  boolean readsBuild() {
    return readsBuild || !built.isEmpty();
  }

  List<Path> lakeFolders() {
    return scans.values().stream()
        .flatMap(scan -> scan.folders().stream())
        .distinct()
        .sorted()
        .toList();
  }

  boolean readsDuckFiles() {
    return databases.stream().anyMatch(Database.DuckFile.class::isInstance);
  }

  /// Differs whenever the data could, as far as that can be known: a server does not tell.
  List<Object> versions() {
    List<Object> versions = new ArrayList<>();
    scans.values().forEach(scan -> versions.add(scan.version()));
    databases.forEach(database -> versions.add(FileStamp.of(database.files())));
    return versions;
  }

  /// Attaches the DuckDB files, and makes a view of each lakehouse table.
  void attachTo(Session session) throws IOException, InterruptedException {
    for (Database database : databases) {
      if (database instanceof Database.DuckFile file) {
        attach(session, file);
      }
    }
    session.holdFilesOf(Sql.list(scans.values(), LakeTables.Scan::select));
    for (Map.Entry<String, LakeTables.Scan> scan : scans.entrySet()) {
      Sql view = Relations.inMemory(scan.getKey());
      session.ensure(
          new Fixture(
              Guard.fold(view.text()),
              scan.getValue().version(),
              Sql.of("DROP VIEW %s", view),
              Fixture.Tenure.UNTIL_REPLACED),
          () -> session.execute(Sql.of("CREATE VIEW %s AS %s", view, scan.getValue().select())));
    }
  }

  private static void attach(Session session, Database.DuckFile database)
      throws IOException, InterruptedException {
    List<Path> files = database.files();
    if (!Files.isRegularFile(files.getFirst())) {
      throw ConnectionCode.failed(database, "its file is missing");
    }
    Sql catalog = Sql.name(database.catalog());
    try {
      session.ensure(
          new Fixture(
              catalog.text(),
              FileStamp.of(files),
              Sql.of("DETACH %s", catalog),
              Fixture.Tenure.WHILE_IN_USE),
          () ->
              session.execute(
                  Sql.of(
                      "ATTACH %s AS %s (TYPE duckdb, READ_ONLY)",
                      Sql.literal(files.getFirst().toString()), catalog)));
    } catch (QueryFailure e) {
      if (e.getMessage().contains("Conflicting lock")) {
        throw Refusal.of(
                CommonCode.BUSY,
                "Another program is writing the file of the connection '%s'.",
                database.name())
            .next("Try again when it has closed the file.");
      }
      throw e.getMessage().contains("not a valid DuckDB database")
          ? ConnectionCode.failed(database, "its file is not a DuckDB database")
          : e;
    }
  }
}
