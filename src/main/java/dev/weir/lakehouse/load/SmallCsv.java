package dev.weir.lakehouse.load;

import dev.weir.lakehouse.scan.DuckTypes;
import dev.weir.table.Column;
import dev.weir.table.Rows;
import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Progress;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Reads a CSV file into memory as a load would, but with a seed's rule that a column of fractions
/// is of doubles unless it is declared.
public final class SmallCsv {
  private static final Logger LOG = LoggerFactory.getLogger(SmallCsv.class);
  private static final long MOST_BYTES = 64L << 20;

  /// What becomes of the columns that are given no type.
  public enum Others {
    INFERRED,
    TEXT
  }

  /// `type` is DuckDB's.
  private record Field(TextColumn column, String type) {}

  /// With no value where a cell holds one of `nullMarks`.
  private record Marked(Records records, List<String> nullMarks) implements Records {
    @Override
    public boolean next() throws IOException {
      return records.next();
    }

    @Override
    public List<String> names() {
      return records.names();
    }

    @Override
    public @Nullable Cell cell(int column) {
      Cell cell = records.cell(column);
      return cell == null || nullMarks.contains(cell.text().strip()) ? null : cell;
    }

    @Override
    public long line() {
      return records.line();
    }

    @Override
    public boolean suggestsDecimalComma() {
      return records.suggestsDecimalComma();
    }

    @Override
    public void close() throws IOException {
      records.close();
    }
  }

  private SmallCsv() {}

  /// Whole numbers, doubles and booleans are values of their kind. Any other is the text that
  /// DuckDB casts exactly.
  ///
  /// @param types as DuckDB spells them, by column
  public static Table read(
      Path file,
      Map<String, String> types,
      Others others,
      List<String> nullMarks,
      Optional<Reading.TotalRows> totals)
      throws IOException {
    if (Files.size(file) > MOST_BYTES) {
      throw Refusal.of(CommonCode.TOO_LARGE, "The file is over %d MB.", MOST_BYTES >> 20)
          .next("Read it in a build, with read_csv.");
    }
    Reading reading =
        Reading.of(Map.of(), totals.map(rows -> Map.of("totals", rows.name())).orElse(Map.of()));
    try {
      Tabulation table = Tabulation.ofText(new InputBytes(file), reading);
      List<Field> fields;
      try (Records records = new Marked(table.open(Progress.IGNORED), nullMarks)) {
        Survey survey = new Survey(records, reading);
        fields = fields(survey, types, others);
        survey.notes().stream()
            .filter(note -> note.startsWith("'") || note.contains("total"))
            .forEach(note -> LOG.warn("{}: {}", file.getFileName(), withoutAdvice(note)));
      }

      try (Records records = new Marked(table.open(Progress.IGNORED), nullMarks)) {
        return rows(records, fields);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } catch (CharacterCodingException _) {
      throw Refusal.of(CommonCode.INVALID_ARGUMENT, "The file is not UTF-8.")
          .next("Save it as UTF-8.");
    } catch (Refusal e) {
      throw withoutFlags(e);
    }
  }

  /// The loader's advice names its command's flags, which there is no place to give here.
  private static Refusal withoutFlags(Refusal refusal) {
    String problem = withoutAdvice(refusal.getMessage());
    String advice = refusal.getMessage().substring(problem.length());
    if (advice.isEmpty()) {
      return refusal;
    }
    return Refusal.of(refusal.code(), "%s", problem)
        .next(
            "%s",
            advice.contains("--totals")
                ? "In the seed's .yml, write 'totals: skip' to leave totals out, or 'totals: keep'"
                    + " if they are data."
                : advice.contains("--type")
                    ? "In the seed's .yml, declare the column's type and set cast_column_types."
                    : "A file that starts with its header, has dates as 2025-01-31 and numbers as"
                        + " 1234.5, is always clear.");
  }

  private static String withoutAdvice(String message) {
    return message.replaceFirst("(?<=\\.) [A-Z][^.]* --[a-z].*", "");
  }

  /// A seed's `10%` or `$5` is as often a label as an amount, so it stays text unless declared.
  private static List<Field> fields(Survey survey, Map<String, String> types, Others others) {
    Map<String, String> declared = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    declared.putAll(types);
    Map<String, Type> texts = new LinkedHashMap<>();
    for (int index = 0; index < survey.names().size(); index++) {
      if (others == Others.TEXT || survey.hasUnit(index)) {
        texts.put(survey.names().get(index), Types.StringType.get());
      }
    }
    Map<String, String> checks = new LinkedHashMap<>();
    declared.forEach((name, type) -> checks.put(name, checkedAs(type).toString()));
    return survey.columns(Reading.withTypes(checks).inheriting(texts)).stream()
        .map(
            column ->
                new Field(column, declared.getOrDefault(column.name(), inferred(column.type()))))
        .toList();
  }

  private static Type checkedAs(String type) {
    return switch (type) {
      case "TINYINT", "SMALLINT", "INTEGER" -> Types.IntegerType.get();
      case "BIGINT" -> Types.LongType.get();
      case "VARCHAR", "INTERVAL", "BLOB" -> Types.StringType.get();
      default -> Types.fromPrimitiveString(type);
    };
  }

  private static String inferred(Type type) {
    return type instanceof Types.DecimalType decimal && decimal.scale() > 0
        ? "DOUBLE"
        : DuckTypes.of(type).text();
  }

  private static Table rows(Records records, List<Field> fields) throws IOException {
    List<List<Value>> rows = new ArrayList<>();
    while (records.next()) {
      rows.add(fields.stream().map(field -> value(records, field)).toList());
    }
    return new Rows(
        fields.stream().map(field -> new Column(field.column.name(), field.type)).toList(), rows);
  }

  private static Value value(Records records, Field field) {
    Cell cell = field.column.read(records);
    if (cell == null) {
      return Value.NULL;
    }
    String text = cell.text();
    return switch (field.type()) {
      case "TINYINT", "SMALLINT", "INTEGER", "BIGINT" -> Value.of(Long.parseLong(text));
      case "FLOAT", "DOUBLE" -> Value.of(real(text));
      case "BOOLEAN" -> Value.of(Boolean.parseBoolean(text));
      default -> Value.of(text);
    };
  }

  private static double real(String text) {
    return Double.parseDouble(
        Cells.isNotFinite(text)
            ? text.replaceFirst("(?i)inf.*", "Infinity").replaceFirst("(?i)nan", "NaN")
            : text);
  }
}
