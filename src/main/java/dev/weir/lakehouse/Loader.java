package dev.weir.lakehouse;

import static dev.weir.tool.CommonCode.CONFLICT;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.access.Membership;
import dev.weir.access.Role;
import dev.weir.config.TempFolder;
import dev.weir.lakehouse.Catalog.Kind;
import dev.weir.lakehouse.load.DataFileWriter;
import dev.weir.lakehouse.load.Reading;
import dev.weir.lakehouse.load.Source;
import dev.weir.lakehouse.load.Workbench;
import dev.weir.lakehouse.scan.LocalFiles;
import dev.weir.store.Names;
import dev.weir.store.Transaction;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/// Loads a file into a table, all or nothing.
///
/// The data files are written aside, with no lock held. One transaction of the control database
/// then moves them in and makes the database, the namespace and the snapshot.
public final class Loader {
  public enum Mode {
    /// Refuses a table that exists.
    CREATE,
    APPEND,
    /// Keeps the table's identity and its earlier snapshots.
    REPLACE
  }

  /// `database` is a name or an id. A name that is new makes a database in the default team.
  public record Request(Path file, String database, TableName table, Mode mode, Reading reading) {}

  public record Loaded(String databaseId, long rows, Schema schema, List<String> notes) {}

  private record Target(Optional<DatabaseRow> database, Optional<TableMetadata> table) {}

  private final Lakehouse lakehouse;
  private final TempFolder temp;

  /// Data files are written in `temp` first.
  public Loader(Lakehouse lakehouse, TempFolder temp) {
    this.lakehouse = lakehouse;
    this.temp = temp;
  }

  @CanIgnoreReturnValue
  public Loaded load(Call call, Request request) throws IOException, InterruptedException {
    List<Membership> teams = lakehouse.rights().teams(call.caller());
    Optional<TableMetadata> before =
        lakehouse.store().read(control -> target(control, teams, request)).table;
    Optional<Schema> fixed =
        before.filter(_ -> request.mode == Mode.APPEND).map(TableMetadata::schema);
    try (Workbench bench = new Workbench(temp.path())) {
      Reading reading = fixed.map(schema -> readingFor(schema, request)).orElse(request.reading);
      Source source = Source.open(request.file, reading, bench, call.progress());
      fixed.ifPresent(schema -> requireColumns(schema, source, request.table));
      Schema columns = new Schema(renumbered(source.columns()));
      Schema schema = Commit.next(before, request.mode, columns, "unplaced").schema();
      DataFileWriter writer = new DataFileWriter(bench, schema);
      source.read(writer);
      for (DataFileWriter.Written file : writer.files()) {
        LocalFiles.sync(file.path());
      }
      String database = commit(call.caller(), request, schema, writer.files());
      return new Loaded(
          database,
          writer.files().stream().mapToLong(file -> file.metrics().recordCount()).sum(),
          schema,
          source.notes());
    }
  }

  /// A source's ids may repeat, which a schema does not allow.
  private static List<NestedField> renumbered(List<NestedField> columns) {
    return TypeUtil.assignFreshIds(StructType.of(columns), new AtomicInteger()::incrementAndGet)
        .asStructType()
        .fields();
  }

  private String commit(
      Caller caller, Request request, Schema schema, List<DataFileWriter.Written> files) {
    List<Membership> teams = lakehouse.rights().teams(caller);
    Commit commit = new Commit();
    try {
      return lakehouse
          .store()
          .write(
              control -> {
                Target target = target(control, teams, request);
                DatabaseRow database =
                    target.database.orElseGet(
                        () ->
                            DatabaseRow.create(
                                control,
                                Membership.DEFAULT_TEAM,
                                request.database,
                                Environment.DEVELOPMENT,
                                ""));
                Path folder = lakehouse.folder(database.id());
                TableMetadata next =
                    Commit.next(
                        target.table,
                        request.mode,
                        schema,
                        "file://" + folder.resolve(UUID.randomUUID().toString()));
                if (!next.schema().asStruct().equals(schema.asStruct())) {
                  throw Refusal.of(
                          CONFLICT,
                          "The columns of '%s' changed during the load.",
                          request.table.dotted())
                      .next("Nothing was loaded. Load again.");
                }
                new Catalog(control, database.id())
                    .point(request.table, commit.write(folder, next, files));
                return database.id();
              });
    } catch (RuntimeException e) {
      commit.undo(e);
      throw e;
    }
  }

  private Target target(Transaction control, List<Membership> teams, Request request) {
    Optional<DatabaseRow> database =
        Lakehouse.findNamed(
                teams.stream()
                    .flatMap(team -> DatabaseRow.ofTeam(control, team.id()).stream())
                    .toList(),
                request.database)
            .map(DatabaseRow::ready);
    String owner = database.map(DatabaseRow::team).orElse(Membership.DEFAULT_TEAM);
    teams.stream()
        .filter(team -> team.id().equals(owner))
        .findFirst()
        .orElseThrow(Lakehouse::unknownDatabase)
        .require(database.isPresent() ? Role.WRITER : Role.ADMIN);
    if (database.isEmpty()) {
      Names.check("database", request.database);
      return new Target(database, Optional.empty());
    }
    Catalog catalog = new Catalog(control, database.get().id());
    if (catalog.metadataLocation(Kind.VIEW, request.table).isPresent()) {
      throw Refusal.of(CONFLICT, "'%s' is a view.", request.table.dotted())
          .next("Choose another name.");
    }
    Optional<String> location = catalog.metadataLocation(Kind.TABLE, request.table);
    if (location.isPresent() && request.mode == Mode.CREATE) {
      throw Refusal.of(
              CONFLICT,
              "Table '%s' already exists in database '%s'.",
              request.table.dotted(),
              database.get().name())
          .next("Add --append to add these rows to it, or --replace to replace it.");
    }
    return new Target(
        database,
        location.map(
            file ->
                lakehouse
                    .tables()
                    .get(lakehouse.folder(catalog.database()), request.table, file)
                    .metadata()));
  }

  private static Reading readingFor(Schema schema, Request request) {
    Map<String, Type> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    schema.columns().forEach(column -> types.put(column.name(), column.type()));
    request
        .reading
        .types()
        .forEach(
            (name, type) -> {
              if (!type.equals(types.get(name))) {
                throw Refusal.of(
                        CONFLICT,
                        "Table '%s' has no column '%s' of type %s.",
                        request.table.dotted(),
                        name,
                        type)
                    .next("--append keeps the table's types: leave out --type, or use --replace.");
              }
            });
    return request.reading.appendingTo(types);
  }

  private static void requireColumns(Schema schema, Source source, TableName table) {
    for (NestedField column : source.columns()) {
      if (schema.asStruct().caseInsensitiveField(column.name()) == null) {
        throw Refusal.of(CONFLICT, "Table '%s' has no column '%s'.", table.dotted(), column.name())
            .next("Remove it from the file, or use --replace.");
      }
    }
  }
}
