package dev.weir.lakehouse;

import static dev.weir.tool.CommonCode.CONFLICT;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.config.TempFolder;
import dev.weir.lakehouse.load.DataFileWriter;
import dev.weir.lakehouse.load.Reading;
import dev.weir.lakehouse.load.Source;
import dev.weir.lakehouse.load.Workbench;
import dev.weir.lakehouse.storage.LocalStorage;
import dev.weir.tool.Call;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.file.Path;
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

/// Loads a file into a table, all or nothing.
///
/// The data files are written aside, with no lock held, and then handed to the [Destination].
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

  private final Lakehouse lakehouse;
  private final TempFolder temp;

  /// Data files are written in `temp` first.
  public Loader(Lakehouse lakehouse, TempFolder temp) {
    this.lakehouse = lakehouse;
    this.temp = temp;
  }

  @CanIgnoreReturnValue
  public Loaded load(Call call, Request request) throws IOException, InterruptedException {
    Destination destination = Destination.of(lakehouse, call.caller(), request);
    Optional<TableMetadata> before = destination.existing();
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
        LocalStorage.sync(file.path());
      }
      String database = destination.commit(schema, writer.files());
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
