package dev.weir.datasets.models;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.weir.datasets.models.connections.Connections;
import dev.weir.datasets.models.connections.Database;
import dev.weir.datasets.models.dialect.Dialect;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.table.Column;
import dev.weir.table.Value;
import dev.weir.tool.Spelling;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Copies one source into the next build: all of it, or the last build's rows and those that are
/// newer by its increasing column. A newer row replaces the one with its primary key. Rows whose
/// increasing column is null are read each time, and if the older rows are no longer those of the
/// last build, as after a deletion, all is read again.
final class SourceLoad {
  private static final Sql KEPT = Sql.of("temp.main.weir_kept");
  private static final Sql FRESH = Sql.of("temp.main.weir_fresh");
  private static final Sql PRESENT = Sql.of("temp.main.weir_present");
  private static final Pattern EXACT_NUMBER =
      Pattern.compile("U?(TINY|SMALL|BIG)?INT(EGER)?|DECIMAL.*");

  private final Session session;
  private final Connections connections;
  private final Model.Source source;
  private final Model.Updates updates;
  private final List<ColumnInfo> listed;
  private final Sql target;

  SourceLoad(Session session, Connections connections, Model.Source source) {
    this.session = session;
    this.connections = connections;
    this.source = source;
    updates = source.updates();
    listed = source.declared().columns().stream().map(Declaration.DeclaredColumn::info).toList();
    target = Relations.built(source.name());
  }

  /// If this has changed, the rows of the last build are another table's.
  String definition() {
    String origin =
        switch (source.origin()) {
          case Model.Origin.Connected(Database.Server server) -> server.url();
          case Model.Origin.Connected(Database file) ->
              file.name() + " " + file.files().getFirst().getFileName();
          case Model.Origin.Lake(String database) -> "lakehouse " + database;
        };
    List<String> columns =
        listed.stream().map(column -> column.name() + " " + column.type()).toList();
    List<Object> parts =
        List.of(
            origin,
            source.table(),
            columns,
            updates.primaryKey(),
            updates.increasingColumn().orElse(""));
    return Hashing.sha256().hashString(parts.toString(), UTF_8).toString();
  }

  /// Returns how many rows it read, if it went on from the last build. As in Squirrels, a source
  /// that lists no columns is copied as it is.
  OptionalLong run(String previousDefinition) throws IOException, InterruptedException {
    Optional<Value> newest = Optional.empty();
    if (!listed.isEmpty()
        && updates.increasingColumn().isPresent()
        && definition().equals(previousDefinition)) {
      newest = keepPrevious();
    }
    OptionalLong read = newest.isPresent() ? goOn(newest) : OptionalLong.empty();
    if (read.isEmpty()) {
      fetch(target, listed, Optional.empty());
    }
    requireUniqueKeys();
    return read;
  }

  /// Returns how many rows it read, or nothing if those of the last build cannot stay.
  private OptionalLong goOn(Optional<Value> newest) throws IOException, InterruptedException {
    fetch(FRESH, listed, newest);
    OptionalLong read = OptionalLong.empty();
    if (updates.keepsDeletedRows() || olderRowsAreUnchanged()) {
      session.execute(
          Sql.of("CREATE TABLE %s AS FROM %s UNION ALL FROM %s", target, unreplaced(KEPT), FRESH));
      read = OptionalLong.of(BuildRun.count(session, FRESH));
    }
    session.execute(Sql.of("DROP TABLE %s", FRESH));
    return read;
  }

  /// Compares the keys and the increasing column, as a count would miss one change beside another.
  private boolean olderRowsAreUnchanged() throws IOException, InterruptedException {
    List<ColumnInfo> marks =
        listed.stream()
            .filter(
                column ->
                    Stream.concat(
                            updates.primaryKey().stream(), updates.increasingColumn().stream())
                        .anyMatch(column.name()::equalsIgnoreCase))
            .toList();
    fetch(PRESENT, marks, Optional.empty());
    Sql names = Sql.list(marks, column -> Sql.name(column.name()));
    Sql present =
        Sql.of(
            "SELECT %s FROM %s WHERE %s <= (SELECT max(%s) FROM %s)%s",
            names,
            unreplaced(PRESENT),
            increasing(),
            increasing(),
            KEPT,
            updates.primaryKey().isEmpty() ? Sql.EMPTY : newestOfEachKey());
    Sql kept = Sql.of("SELECT %s FROM %s", names, unreplaced(KEPT));
    boolean differs =
        session
            .query(
                Sql.of(
                    "(%s EXCEPT ALL %s) UNION ALL (%s EXCEPT ALL %s) LIMIT 1",
                    kept, present, present, kept),
                0)
            .hasMore();
    session.execute(Sql.of("DROP TABLE %s", PRESENT));
    return !differs;
  }

  /// Those of the rows whose key no newer row has.
  private Sql unreplaced(Sql rows) {
    return updates.primaryKey().isEmpty()
        ? rows
        : Sql.of(
            "%s AS kept ANTI JOIN %s AS fresh ON %s AND fresh.%s IS NOT NULL",
            rows, FRESH, sameKey(), increasing());
  }

  /// Returns the greatest value of the increasing column among the rows that stay.
  private Optional<Value> keepPrevious() throws InterruptedException {
    Sql previous = Sql.of(BuildRun.PREVIOUS + ".%s", Sql.name(source.name()));
    Sql isReadAgain =
        updates
            .overwriteFrom()
            .map(value -> Sql.of("%s >= %s", increasing(), Sql.literal(value)))
            .orElse(
                updates.isStrictlyIncreasing()
                    ? Sql.of("false")
                    : Sql.of(
                        "%s = (SELECT max(%s) FROM %s)", increasing(), increasing(), previous));
    session.execute(
        Sql.of(
            "CREATE OR REPLACE TEMP VIEW weir_kept AS FROM %s WHERE %s IS NOT NULL AND (%s) IS NOT"
                + " TRUE",
            previous, increasing(), isReadAgain));
    Value newest =
        session.query(Sql.of("SELECT max(%s) FROM %s", increasing(), KEPT), 1).rows().cell(0, 0);
    return Optional.of(newest).filter(value -> !value.isNull());
  }

  private void fetch(Sql table, List<ColumnInfo> wanted, Optional<Value> newest)
      throws IOException, InterruptedException {
    Sql create = Sql.of(table.equals(target) ? "CREATE TABLE %s" : "CREATE TEMP TABLE %s", table);
    if (source.origin() instanceof Model.Origin.Connected(Database.Outside outside)) {
      List<Column> columns = columnsFor(wanted, connections.columns(outside, source.table()));
      session.executeOver(
          connections.rows(
              outside, remoteQuery(outside.dialect(), columns, newest), Connections.Limits.NONE),
          rows ->
              Sql.of(
                  "%s AS %s",
                  create,
                  newRows(
                      Sql.of("(SELECT %s FROM %s)", Sql.list(columns, SourceLoad::withDates), rows),
                      wanted,
                      newest)));
    } else {
      session.execute(
          Sql.of("%s AS %s", create, newRows(Relations.atOrigin(source), wanted, newest)));
    }
  }

  /// SQLite keeps as text what its tables declare to be dates.
  private static Sql withDates(Column column) {
    Sql name = Sql.name(column.name());
    return column.type().matches("DATE|TIMESTAMP")
        ? Sql.of("CAST(%s AS %s) AS %s", name, Sql.of(column.type()), name)
        : name;
  }

  private Sql newRows(Sql relation, List<ColumnInfo> wanted, Optional<Value> newest) {
    if (wanted.isEmpty()) {
      return Sql.of("FROM %s", relation);
    }
    Sql rows = Sql.of("FROM (SELECT %s FROM %s)", Sql.list(wanted, DeclaredTypes::cast), relation);
    return newest.isEmpty()
        ? rows
        : Sql.of(
            "%s WHERE (%s <= (SELECT max(%s) FROM %s)) IS NOT TRUE",
            rows, increasing(), increasing(), KEPT);
  }

  /// The table's columns for those listed, whose names match in any letter case.
  private List<Column> columnsFor(List<ColumnInfo> wanted, List<Column> all) {
    return wanted.isEmpty()
        ? all
        : wanted.stream().map(column -> find(column.name(), all)).toList();
  }

  private Column find(String name, List<Column> columns) {
    return columns.stream()
        .filter(column -> column.name().equalsIgnoreCase(name))
        .min(Comparator.comparing(column -> !column.name().equals(name)))
        .orElseThrow(
            () ->
                source
                    .declared()
                    .yaml()
                    .fault("its table has no column '%s'.", name)
                    .suggesting(
                        Spelling.closest(name, columns.stream().map(Column::name).toList())));
  }

  /// A server is asked for the newer rows alone if it orders the column as DuckDB does. Digits or
  /// dates that it keeps as text it would not.
  private Sql remoteQuery(Dialect dialect, List<Column> columns, Optional<Value> newest) {
    Sql all =
        Sql.of(
            "SELECT %s FROM %s",
            Sql.list(columns, column -> Sql.of(dialect.quote(column.name()))),
            Sql.of(source.table()));
    if (newest.isEmpty() || dialect == Dialect.SQLITE) {
      return all;
    }
    Column column = find(updates.increasingColumn().orElseThrow(), columns);
    boolean ordersAlike =
        switch (newest.get()) {
          case Value.Int _, Value.Decimal _ -> EXACT_NUMBER.matcher(column.type()).matches();
          case Value.Date _, Value.Timestamp _ -> column.type().matches("DATE|TIMESTAMP.*");
          case Value.Moment _ -> column.type().equals("TIMESTAMP WITH TIME ZONE");
          default -> false;
        };
    Sql name = Sql.of(dialect.quote(column.name()));
    return ordersAlike
        ? Sql.of("%s WHERE %s >= %s OR %s IS NULL", all, name, Sql.bound(newest.get()), name)
        : all;
  }

  /// Of several rows with one key the newest stays. If that does not decide, no row is picked.
  private void requireUniqueKeys() throws InterruptedException {
    if (listed.isEmpty() || updates.primaryKey().isEmpty() || !hasRepeatedKey()) {
      return;
    }
    if (updates.increasingColumn().isPresent()) {
      session.execute(
          Sql.of("CREATE OR REPLACE TABLE %s AS FROM %s%s", target, target, newestOfEachKey()));
    }
    if (hasRepeatedKey()) {
      throw source
          .declared()
          .yaml()
          .fault(
              "several of its rows have the same primary key (%s).",
              String.join(", ", updates.primaryKey()))
          .next("Add the columns that tell them apart, or remove primary_key.");
    }
  }

  private Sql newestOfEachKey() {
    return Sql.of(
        " QUALIFY rank() OVER (PARTITION BY %s ORDER BY %s DESC NULLS LAST) = 1",
        key(), increasing());
  }

  private boolean hasRepeatedKey() throws InterruptedException {
    return session
        .query(Sql.of("SELECT 1 FROM %s GROUP BY %s HAVING count(*) > 1 LIMIT 1", target, key()), 0)
        .hasMore();
  }

  private Sql key() {
    return Sql.list(updates.primaryKey(), Sql::name);
  }

  private Sql sameKey() {
    return Sql.join(
        " AND ",
        updates.primaryKey().stream()
            .map(Sql::name)
            .map(name -> Sql.of("kept.%s IS NOT DISTINCT FROM fresh.%s", name, name))
            .toList());
  }

  private Sql increasing() {
    return Sql.name(updates.increasingColumn().orElseThrow());
  }
}
