package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.UNSUPPORTED;

import dev.weir.engine.Sql;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/// Splits a batch of rows by a table's partitions. Iceberg's own transforms place each row, so that
/// every engine looks for it where it is.
final class Partitions {
  private static final int MOST_PARTITIONS = 10_000;

  /// A name that no table's column has.
  private static final Sql NUMBER = Sql.name("partition " + UUID.randomUUID());

  @FunctionalInterface
  interface Writer {
    void write(Sql select, long rows, StructLike partition)
        throws IOException, InterruptedException;
  }

  private record Field(Sql source, Type type, Function<Object, Object> transform) {}

  private final Workbench bench;
  private final PartitionSpec spec;
  private final List<Field> fields;

  Partitions(Workbench bench, Schema schema, PartitionSpec spec) {
    this.bench = bench;
    this.spec = spec;
    fields = spec.fields().stream().map(field -> field(schema, field)).toList();
  }

  // Iceberg hides a transform's types, and binding checks them.
  @SuppressWarnings("unchecked")
  private static Field field(Schema schema, PartitionField field) {
    if (field.transform() instanceof UnknownTransform) {
      throw Refusal.of(
              UNSUPPORTED,
              "The table is partitioned by '%s', which Weir does not know.",
              field.transform())
          .next("Append with the engine that made it.");
    }
    if (field.transform().isVoid()) {
      return new Field(Sql.of("NULL"), Types.StringType.get(), value -> value);
    }
    Type type = schema.findType(field.sourceId());
    return new Field(
        path(schema, field.sourceId()),
        type,
        ((Transform<Object, Object>) field.transform()).bind(type));
  }

  private static Sql path(Schema schema, int id) {
    NestedField field = schema.findField(id);
    Integer parent = TypeUtil.indexParents(schema.asStruct()).get(id);
    return parent == null
        ? Sql.name(field.name())
        : Sql.of("struct_extract(%s, %s)", path(schema, parent), Sql.literal(field.name()));
  }

  void split(Sql select, Writer writer) throws IOException, InterruptedException {
    bench.execute(Sql.of("CREATE OR REPLACE TABLE batch AS %s", select));
    Map<List<@Nullable Object>, Integer> numbers = new LinkedHashMap<>();
    long[] rows = new long[MOST_PARTITIONS];
    bench.number(
        Sql.of("SELECT %s FROM batch", Sql.list(fields, Partitions::stored)),
        "numbers",
        row -> {
          int number = numbers.computeIfAbsent(partitionOf(row), _ -> numbers.size());
          if (number == MOST_PARTITIONS) {
            throw Refusal.of(
                    CommonCode.TOO_LARGE,
                    "The rows fall into over %,d partitions of the table.",
                    MOST_PARTITIONS)
                .next("Append fewer at a time.");
          }
          rows[number]++;
          return number;
        });
    // In this order, each partition's query skips the others' rows.
    bench.execute(
        Sql.of(
            "CREATE OR REPLACE TABLE sorted AS FROM batch POSITIONAL JOIN numbers n(%s) ORDER BY"
                + " %s; DROP TABLE batch",
            NUMBER, NUMBER));
    for (Map.Entry<List<@Nullable Object>, Integer> each : numbers.entrySet()) {
      PartitionData partition = new PartitionData(spec.partitionType());
      for (int index = 0; index < fields.size(); index++) {
        partition.set(index, each.getKey().get(index));
      }
      writer.write(
          Sql.of("SELECT * FROM sorted WHERE %s = %s", NUMBER, Sql.number(each.getValue())),
          rows[each.getValue()],
          partition);
    }
  }

  /// In the form that Iceberg holds it in.
  private static Sql stored(Field field) {
    return Sql.of(
        switch (field.type.typeId()) {
          case DATE -> "(%s - DATE '1970-01-01')::INTEGER";
          case TIME, TIMESTAMP -> "epoch_us(%s)";
          case TIMESTAMP_NANO -> "epoch_ns(%s)";
          default -> "%s";
        },
        field.source);
  }

  private List<@Nullable Object> partitionOf(ResultSet row) throws SQLException {
    List<@Nullable Object> partition = new ArrayList<>(fields.size());
    for (int index = 0; index < fields.size(); index++) {
      Object value = row.getObject(index + 1);
      if (value instanceof Blob) {
        value = ByteBuffer.wrap(row.getBytes(index + 1));
      }
      partition.add(value == null ? null : fields.get(index).transform.apply(value));
    }
    return partition;
  }
}
