package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static dev.weir.tool.CommonCode.UNSUPPORTED;

import dev.weir.engine.Sql;
import dev.weir.lakehouse.scan.DuckTypes;
import dev.weir.tool.Progress;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.ListType;
import org.apache.iceberg.types.Types.MapType;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/// A Parquet file. Its columns keep their types, or the nearest that Iceberg has.
final class ParquetSource implements Source {
  private static final long BATCH_BYTES = 256L << 20;
  private static final Sql ROW = Sql.of("stored.file_row_number");

  private record Described(String name, String type) {}

  private final Workbench bench;
  private final Progress progress;
  private final Path file;
  private final Sql from;
  private final List<Described> stored;
  private final List<NestedField> columns = new ArrayList<>();
  private int lastId;

  ParquetSource(Path file, Reading reading, Workbench bench, Progress progress)
      throws IOException, InterruptedException {
    this.file = file;
    this.bench = bench;
    this.progress = progress;
    Sql scan = Sql.of("read_parquet(%s, hive_partitioning = false)", Sql.literal(file.toString()));
    stored = header(scan);
    from =
        Sql.of(
            "%s AS stored(%s)",
            scan,
            Sql.list(
                IntStream.range(0, stored.size()).boxed().toList(), index -> Sql.of("c" + index)));
    retype(reading);
  }

  @Override
  public void retype(Reading reading) throws IOException, InterruptedException {
    columns.clear();
    List<Optional<Type>> given = reading.typesOf(stored.stream().map(Described::name).toList());
    for (int index = 0; index < stored.size(); index++) {
      String name = stored.get(index).name;
      // Polars writes every time of day in nanoseconds, for which Iceberg has no type.
      boolean isNanoTime = stored.get(index).type.equals("TIME_NS");
      Type own =
          isNanoTime ? Types.TimeType.get() : type(name, value(index), stored.get(index).type);
      Sql ownInDuck = isNanoTime ? Sql.of("TIME_NS") : DuckTypes.of(own);
      Type type = given.get(index).orElse(withoutNanos(own));
      Optional<Refusal> misfit =
          DuckTypes.of(type).equals(ownInDuck)
              ? Optional.empty()
              : misfit(name, value(index), ownInDuck, type);
      if (misfit.isPresent() && (isNanoTime || given.get(index).isPresent())) {
        throw misfit.get();
      }
      columns.add(NestedField.optional(++lastId, name, misfit.isPresent() ? own : type));
    }
  }

  private List<Described> header(Sql scan) throws InterruptedException {
    try {
      for (String name :
          bench.query(
              Sql.of(
                  "SELECT name FROM parquet_schema(%s) WHERE precision > 38",
                  Sql.literal(file.toString())),
              row -> row.getString(1))) {
        throw Refusal.of(
                UNSUPPORTED, "Column '%s' has more than the 38 digits of Iceberg's decimals.", name)
            .next("Write it as text.");
      }
      return describe(Sql.of("* FROM %s", scan));
    } catch (IOException _) {
      throw Refusal.of(INVALID_ARGUMENT, "The file is not Parquet, or is cut short or encrypted.")
          .next("Export or copy it again.");
    }
  }

  /// pandas writes nanoseconds by habit, and few engines read tables that have them.
  private static Type withoutNanos(Type type) {
    return type.typeId() == Type.TypeID.TIMESTAMP_NANO
        ? Types.fromPrimitiveString(type.toString().replace("_ns", ""))
        : type;
  }

  private Type type(String column, Sql value, String duckType)
      throws IOException, InterruptedException {
    if (duckType.endsWith("]")) {
      Type element = type(column, Sql.of("%s[1]", value));
      return ListType.ofOptional(++lastId, element);
    }
    if (duckType.startsWith("MAP(")) {
      Type key = type(column, Sql.of("map_keys(%s)[1]", value));
      Type entry = type(column, Sql.of("map_values(%s)[1]", value));
      lastId += 2;
      return MapType.ofOptional(lastId - 1, lastId, key, entry);
    }
    if (duckType.startsWith("STRUCT(")) {
      List<NestedField> members = new ArrayList<>();
      for (Described member :
          describe(Sql.of("parent.* FROM (SELECT %s AS parent FROM %s)", value, from))) {
        Type type =
            type(
                column,
                Sql.of("struct_extract(%s, %s)", value, Sql.literal(member.name)),
                member.type);
        members.add(NestedField.optional(++lastId, member.name, type));
      }
      return StructType.of(members);
    }
    return Types.fromPrimitiveString(primitive(column, duckType));
  }

  private Type type(String column, Sql value) throws IOException, InterruptedException {
    return type(column, value, describe(Sql.of("%s FROM %s", value, from)).getFirst().type);
  }

  private static String primitive(String column, String duckType) {
    return switch (duckType) {
      case "BOOLEAN",
          "FLOAT",
          "DOUBLE",
          "DATE",
          "TIME",
          "TIMESTAMP",
          "TIMESTAMP_NS",
          "TIMESTAMPTZ_NS",
          "UUID" ->
          duckType;
      case "TINYINT", "SMALLINT", "INTEGER", "UTINYINT", "USMALLINT" -> "int";
      case "BIGINT", "UINTEGER" -> "long";
      case "UBIGINT" -> "decimal(20,0)";
      case "TIMESTAMP_S", "TIMESTAMP_MS" -> "timestamp";
      case "TIMESTAMP WITH TIME ZONE" -> "timestamptz";
      // Parquet's times "adjusted to UTC" have no other offset.
      case "TIME WITH TIME ZONE" -> "time";
      case "VARCHAR", "JSON", "\"NULL\"" -> "string";
      case "BLOB" -> "binary";
      case String decimal when decimal.startsWith("DECIMAL(") -> decimal;
      default ->
          throw Refusal.of(
                  UNSUPPORTED, "Column '%s' holds %s, which cannot be loaded.", column, duckType)
              .next("Write it as a number, a text or bytes.");
    };
  }

  /// The first value that a cast would change.
  private Optional<Refusal> misfit(String column, Sql value, Sql own, Type wanted)
      throws IOException, InterruptedException {
    Sql cast = Sql.of("TRY_CAST(%s AS %s)", value, DuckTypes.of(wanted));
    Sql same = Sql.of("TRY_CAST(%s AS %s) IS NOT DISTINCT FROM %s", cast, own, value);
    Sql fits =
        !own.equals(DuckTypes.of(Types.StringType.get()))
            ? same
            : switch (wanted.typeId()) {
              case INTEGER, LONG, DECIMAL ->
                  Sql.of("%s = %s", withoutTrailingZeros(cast), withoutTrailingZeros(value));
              case DATE, TIMESTAMP ->
                  Sql.of(
                      "regexp_matches(%s, '^\\d{4}-') AND %s::TIMESTAMPTZ = TRY_CAST(%s AS"
                          + " TIMESTAMPTZ) AND NOT regexp_matches(%s, '\\.\\d{6}0*[1-9]')",
                      value, cast, value, value);
              case FLOAT, DOUBLE, BOOLEAN, UUID -> Sql.of("%s IS NOT NULL", cast);
              default -> same;
            };
    return bench
        .query(
            Sql.of(
                "SELECT %s + 1, %s::VARCHAR FROM %s WHERE %s IS NOT NULL AND (%s) IS NOT TRUE ORDER"
                    + " BY 1 LIMIT 1",
                ROW, value, from, value, fits),
            row -> TextSource.misfit("Row " + row.getLong(1), column, row.getString(2), wanted))
        .stream()
        .findFirst();
  }

  private static Sql withoutTrailingZeros(Sql number) {
    return Sql.of("regexp_replace(%s::VARCHAR, '\\.0*$|(\\.\\d*[1-9])0+$', '\\1')", number);
  }

  private List<Described> describe(Sql selection) throws IOException, InterruptedException {
    return bench.query(
        Sql.of("DESCRIBE SELECT %s", selection),
        row -> new Described(row.getString(1), row.getString(2)));
  }

  private static Sql value(int column) {
    return Sql.of("stored.c" + column);
  }

  @Override
  public List<NestedField> columns() {
    return List.copyOf(columns);
  }

  @Override
  public void read(Batches batches) throws IOException, InterruptedException {
    long rows =
        bench.query(Sql.of("SELECT count(*) FROM %s", from), row -> row.getLong(1)).getFirst();
    long step = Math.ceilDiv(rows, Math.ceilDiv(Files.size(file), BATCH_BYTES));
    Sql values =
        Sql.list(
            IntStream.range(0, columns.size()).boxed().toList(),
            index ->
                Sql.of(
                    "%s AS %s",
                    DuckTypes.cast(value(index), columns.get(index).type()),
                    Sql.name(columns.get(index).name())));
    for (long start = 0; start < rows; start += step) {
      long end = Math.min(rows, start + step);
      batches.accept(
          Sql.of(
              "SELECT %s FROM %s WHERE %s >= %s AND %s < %s",
              values, from, ROW, Sql.number(start), ROW, Sql.number(end)),
          end - start);
      progress.report((double) end / rows);
    }
  }

  @Override
  public List<String> notes() {
    return List.of();
  }
}
