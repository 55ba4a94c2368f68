package dev.weir.lakehouse;

import static dev.weir.tool.CommonCode.CONFLICT;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.access.Membership;
import dev.weir.config.Disk;
import dev.weir.config.TempFolder;
import dev.weir.lakehouse.load.DataFileWriter;
import dev.weir.lakehouse.load.Input;
import dev.weir.lakehouse.load.Reading;
import dev.weir.lakehouse.load.Recipe;
import dev.weir.lakehouse.load.Source;
import dev.weir.lakehouse.load.SteadyTypes;
import dev.weir.lakehouse.load.Workbench;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/// Loads an [Input] into a table, all or nothing.
///
/// The data files are written aside, with no lock held, and then handed to the [Destination].
public final class Loader {
  public enum Mode {
    /// Refuses a table that exists.
    CREATE,
    /// Refuses a table that does not.
    APPEND,
    /// Keeps the table's identity and its earlier snapshots.
    REPLACE
  }

  /// `database` is a name or an id. A name that is new makes a database in the default team.
  public record Request(Input input, String database, TableName table, Mode mode, Reading reading) {
    public Request(Path file, String database, TableName table, Mode mode, Reading reading) {
      this(new Input.File(file), database, table, mode, reading);
    }
  }

  public record Loaded(String databaseId, long rows, Schema schema, List<String> notes) {}

  private static final String DEFAULT_DATABASE = "local";

  private final Lakehouse lakehouse;
  private final TempFolder temp;

  /// Data files are written in `temp` first.
  public Loader(Lakehouse lakehouse, TempFolder temp) {
    this.lakehouse = lakehouse;
    this.temp = temp;
  }

  /// The name of the database for a load that names none. Only one that a load could have made is
  /// chosen, so that nobody's file lands among another team's tables.
  public static String defaultDatabase(Lakehouse lakehouse, Caller caller) {
    List<String> names =
        lakehouse.visibleTo(caller).stream()
            .filter(
                row ->
                    row.team().equals(Membership.DEFAULT_TEAM)
                        && row.environment() == Environment.DEVELOPMENT
                        && !row.isAttached())
            .map(DatabaseRow::name)
            .toList();
    if (names.size() == 1) {
      return names.getFirst();
    }
    List<String> all = lakehouse.visibleTo(caller).stream().map(DatabaseRow::name).toList();
    if (names.contains(DEFAULT_DATABASE) || (names.isEmpty() && !all.contains(DEFAULT_DATABASE))) {
      return DEFAULT_DATABASE;
    }
    throw Refusal.of(CommonCode.INVALID_ARGUMENT, "It is not clear which database is meant.")
        .next("Give --database, with a new name or one of %s.", String.join(", ", all));
  }

  @CanIgnoreReturnValue
  public Loaded load(Call call, Request request) throws IOException, InterruptedException {
    return load(call, request, Optional.empty()).orElseThrow();
  }

  /// Empty if the source gives the rows that the table has.
  Optional<Loaded> reload(Call call, Recipe recipe, Provenance earlier)
      throws IOException, InterruptedException {
    return load(
        call,
        new Request(
            recipe.input(), earlier.database(), earlier.table(), Mode.REPLACE, recipe.reading()),
        Optional.of(earlier));
  }

  private Optional<Loaded> load(Call call, Request request, Optional<Provenance> earlier)
      throws IOException, InterruptedException {
    Destination destination = Destination.of(lakehouse, call.caller(), request);
    Optional<TableMetadata> before = destination.existing();
    if (before.isEmpty() && (request.mode == Mode.APPEND || earlier.isPresent())) {
      throw noTable(call.caller(), request);
    }
    earlier.ifPresent(provenance -> provenance.requireUntouched(before.orElseThrow()));
    Optional<Schema> fixed =
        before.filter(_ -> request.mode == Mode.APPEND).map(TableMetadata::schema);
    Reading reading = fixed.map(schema -> readingFor(schema, request)).orElse(request.reading);
    Optional<String> stamp = request.input.stamp();
    try (Workbench bench = new Workbench(temp.path());
        Source source = request.input.open(reading, bench, call.progress())) {
      fixed.ifPresent(schema -> requireColumns(schema, source, request.table));
      List<String> notes = new ArrayList<>();
      if (earlier.isPresent()) {
        notes.addAll(SteadyTypes.hold(source, reading, before.orElseThrow().schema()));
      }
      TableMetadata next =
          Commit.next(before, request.mode, new Schema(renumbered(source.columns())), "unplaced");
      DataFileWriter writer = new DataFileWriter(bench, next.schema(), next.spec());
      source.read(writer);
      requireSteady(request.input, stamp);
      String digest = request.mode == Mode.APPEND ? "" : writer.digest();
      if (earlier.isPresent() && notes.isEmpty() && digest.equals(earlier.get().digest())) {
        boolean _ = lakehouse.store().write(control -> earlier.get().restamp(control, stamp));
        return Optional.empty();
      }
      for (DataFileWriter.Written file : writer.files()) {
        Disk.sync(file.path());
      }
      String database =
          destination.commit(
              next.schema(), writer.files(), remembering(request, stamp, digest, earlier));
      notes.addAll(source.notes());
      return Optional.of(
          new Loaded(
              database,
              writer.files().stream().mapToLong(file -> file.metrics().recordCount()).sum(),
              next.schema(),
              notes));
    }
  }

  /// An append leaves the table's source as it was, and a refresh then sees that it has other rows.
  private static Destination.Witness remembering(
      Request request, Optional<String> stamp, String digest, Optional<Provenance> earlier) {
    return (control, database, before, after) -> {
      earlier.ifPresent(
          provenance ->
              provenance.requireUntouched(
                  before.orElseThrow(
                      () ->
                          Refusal.of(
                              CONFLICT, "The table was dropped or renamed during the refresh."))));
      if (request.mode != Mode.APPEND) {
        new Provenance(
                database,
                request.table,
                new Recipe(request.input, request.reading).toJson(),
                stamp,
                digest,
                after.lastSequenceNumber(),
                after.currentSchemaId(),
                Instant.now())
            .save(control);
      }
    };
  }

  /// A file that is being written would give rows that never stood together. A database gives one
  /// state of itself.
  private static void requireSteady(Input input, Optional<String> stamp) {
    if (!(input instanceof Input.SqliteTable) && !input.stamp().equals(stamp)) {
      throw Refusal.of(CONFLICT, "%s changed while it was read.", input.label())
          .next("Nothing was loaded. Load again once it is complete.");
    }
  }

  private Refusal noTable(Caller caller, Request request) {
    Database database = lakehouse.named(caller, request.database);
    List<String> tables =
        database.everyNamespace().stream()
            .flatMap(namespace -> database.tables(namespace).stream())
            .map(TableName::dotted)
            .toList();
    return Refusal.of(
            CommonCode.NOT_FOUND,
            "Database '%s' has no table '%s'.",
            database.name(),
            request.table.dotted())
        .suggesting(Spelling.closest(request.table.dotted(), tables))
        .next("Leave out --append to make it.");
  }

  /// A source's ids may repeat, which a schema does not allow.
  private static List<NestedField> renumbered(List<NestedField> columns) {
    return TypeUtil.assignFreshIds(StructType.of(columns), new AtomicInteger()::incrementAndGet)
        .asStructType()
        .fields();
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
    return request.reading.inheriting(types);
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
