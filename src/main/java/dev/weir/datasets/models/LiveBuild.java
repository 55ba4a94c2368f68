package dev.weir.datasets.models;

import dev.weir.config.Disk;
import dev.weir.engine.Fixture;
import dev.weir.engine.Sandbox;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.table.Column;
import dev.weir.table.Rows;
import dev.weir.table.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The built data: one DuckDB file that never changes. A build makes the next beside it and renames
/// that over it, so a reader has all of the old or all of the new, and the old one's disk is freed
/// when its last reader lets go.
final class LiveBuild {
  /// What a build notes of each model in it.
  ///
  /// @param definition for a source, a digest of all that decides its rows
  /// @param lakeDatabases the ids of the lakehouse databases that its rows came from
  record Entry(String definition, Set<String> lakeDatabases) {}

  private static final List<Column> ENTRY_COLUMNS =
      List.of(
          new Column("model", "VARCHAR"),
          new Column("definition", "VARCHAR"),
          new Column("lake_databases", "VARCHAR[]"));

  private final Path folder;

  LiveBuild(Path folder) {
    this.folder = folder;
  }

  Path folder() {
    return folder;
  }

  Path file() {
    return folder.resolve("live.duckdb");
  }

  /// Empty before the first build.
  Optional<FileStamp> stamp() {
    return FileStamp.of(file());
  }

  Sandbox sandbox(List<Path> moreFolders, List<Path> files) {
    return new Sandbox(
        Stream.concat(Stream.of(folder), moreFolders.stream()).toList(), files, "models");
  }

  void attachTo(Session session) throws IOException, InterruptedException {
    session.ensure(
        new Fixture(
            Relations.BUILT,
            stamp(),
            Sql.of("DETACH " + Relations.BUILT),
            Fixture.Tenure.UNTIL_REPLACED),
        () -> attachAs(session, Relations.BUILT));
  }

  void attachAs(Session session, String catalog) throws InterruptedException {
    session.execute(
        Sql.of("ATTACH %s AS %s (READ_ONLY)", Sql.literal(file().toString()), Sql.name(catalog)));
  }

  /// Makes `next` the live file, for good even if the power then fails.
  void replaceWith(Path next) throws IOException {
    Disk.sync(next);
    Files.move(next, file(), StandardCopyOption.ATOMIC_MOVE);
    Disk.syncName(file());
  }

  /// Of the build that is attached as `catalog`, by model.
  static Map<String, Entry> contents(Session session, String catalog) throws InterruptedException {
    Map<String, Entry> entries = new HashMap<>();
    Sql query =
        Sql.of("SELECT model, definition, lake_databases FROM %s.weir.models", Sql.name(catalog));
    for (List<Value> row : session.query(query, Integer.MAX_VALUE).rows().rows()) {
      Set<String> databases =
          ((Value.Items) row.get(2)).values().stream().map(Value::text).collect(Collectors.toSet());
      entries.put(row.getFirst().text(), new Entry(row.get(1).text(), databases));
    }
    return entries;
  }

  static void writeContents(Session session, Map<String, Entry> entries)
      throws IOException, InterruptedException {
    List<List<Value>> rows = new ArrayList<>();
    entries.forEach(
        (model, entry) ->
            rows.add(
                List.of(
                    Value.of(model),
                    Value.of(entry.definition()),
                    new Value.Items(entry.lakeDatabases().stream().map(Value::of).toList()))));
    session.execute(Sql.of("CREATE SCHEMA %s", Relations.built("weir")));
    session.executeOver(
        new Rows(ENTRY_COLUMNS, rows),
        all -> Sql.of("CREATE TABLE %s.models AS FROM %s", Relations.built("weir"), all));
  }
}
