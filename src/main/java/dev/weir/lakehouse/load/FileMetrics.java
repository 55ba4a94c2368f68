package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import dev.weir.engine.Sql;
import dev.weir.lakehouse.load.Reading.DateOrder;
import dev.weir.tool.Refusal;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.DecimalType;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

/// Turns the statistics that DuckDB returns for a file into the metrics that readers prune by. A
/// bound that is in any doubt is left out, which only costs speed.
final class FileMetrics {
  /// As Iceberg's default of `truncate(16)`.
  private static final int LONGEST_TEXT_BOUND = 16;

  private FileMetrics() {}

  static Metrics of(Schema schema, long rows, Object statistics) {
    Map<Integer, Long> values = new HashMap<>();
    Map<Integer, Long> nulls = new HashMap<>();
    Map<Integer, ByteBuffer> lower = new HashMap<>();
    Map<Integer, ByteBuffer> upper = new HashMap<>();
    for (NestedField column : schema.columns()) {
      if (!(((Map<?, ?>) statistics).get(Sql.name(column.name()).text())
              instanceof Map<?, ?> figures)
          || !(figures.get("null_count") instanceof String nullCount)) {
        continue;
      }
      if (column.isRequired() && !nullCount.equals("0")) {
        throw Refusal.of(
                INVALID_ARGUMENT,
                "The table requires a value in '%s', and %s rows have none.",
                column.name(),
                nullCount)
            .next("Nothing was loaded. Fill them in.");
      }
      Type type = column.type();
      if (type.isNestedType()) {
        continue;
      }
      values.put(column.fieldId(), rows);
      nulls.put(column.fieldId(), Long.valueOf(nullCount));
      if (figures.get("min") instanceof String least && figures.get("max") instanceof String most) {
        boolean isText = type.typeId() == Type.TypeID.STRING;
        Object from =
            isText ? UnicodeUtil.truncateStringMin(least, LONGEST_TEXT_BOUND) : bound(type, least);
        Object to =
            isText ? UnicodeUtil.truncateStringMax(most, LONGEST_TEXT_BOUND) : bound(type, most);
        if (from != null && to != null) {
          lower.put(column.fieldId(), Conversions.toByteBuffer(type, from));
          upper.put(column.fieldId(), Conversions.toByteBuffer(type, to));
        }
      }
    }
    return new Metrics(rows, null, values, nulls, null, lower, upper);
  }

  private static @Nullable Object bound(Type type, String text) {
    return switch (type.typeId()) {
      case BOOLEAN -> text.equals("1") || text.equals("true");
      case INTEGER -> Integer.valueOf(text);
      case LONG -> Long.valueOf(text);
      case DECIMAL ->
          new BigDecimal(text).setScale(((DecimalType) type).scale(), RoundingMode.UNNECESSARY);
      case DATE, TIMESTAMP, TIMESTAMP_NANO -> {
        // Infinity and years before 1 or after 9999 do not parse.
        Stamp stamp = Stamp.parse(text, DateOrder.DMY);
        yield stamp == null ? null : sinceEpoch(type, stamp.dateTime());
      }
      default -> null;
    };
  }

  private static Object sinceEpoch(Type type, LocalDateTime moment) {
    return switch (type.typeId()) {
      case DATE -> Integer.valueOf(DateTimeUtil.daysFromDate(moment.toLocalDate()));
      case TIMESTAMP -> Long.valueOf(DateTimeUtil.microsFromTimestamp(moment));
      default -> Long.valueOf(DateTimeUtil.nanosFromTimestamp(moment));
    };
  }
}
