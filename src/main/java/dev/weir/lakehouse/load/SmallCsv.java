package dev.weir.lakehouse.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.lakehouse.scan.DuckTypes;
import dev.weir.table.Column;
import dev.weir.table.Rows;
import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Progress;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/// Reads a CSV file into memory as a load would, but with a seed's rules: every row counts, and a
/// column of fractions is of doubles unless it is declared.
public final class SmallCsv {
  private static final long MOST_BYTES = 64L << 20;

  /// What becomes of the columns that are given no type.
  public enum Others {
    INFERRED,
    TEXT
  }

  /// `type` is DuckDB's.
  private record Field(int position, String name, String type, Cells cells) {}

  private final Records.Opener opener;
  private final List<String> nullMarks;

  private SmallCsv(Path file, List<String> nullMarks) throws IOException {
    Reading toTheEnd =
        new Reading(
            Map.of(),
            Map.of(),
            UTF_8,
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.of(Long.MAX_VALUE));
    this.opener = DelimitedRecords.opener(new InputBytes(file), toTheEnd);
    this.nullMarks = nullMarks;
  }

  /// Whole numbers, doubles and booleans are values of their kind. Any other is the text that
  /// DuckDB casts exactly.
  ///
  /// @param types as DuckDB spells them, by column
  public static Table read(
      Path file, Map<String, String> types, Others others, List<String> nullMarks)
      throws IOException {
    if (Files.size(file) > MOST_BYTES) {
      throw Refusal.of(CommonCode.TOO_LARGE, "The file is over %d MB.", MOST_BYTES >> 20)
          .next("Read it in a build, with read_csv.");
    }
    try {
      SmallCsv csv = new SmallCsv(file, nullMarks);
      return csv.rows(csv.fields(types, others));
    } catch (java.nio.charset.CharacterCodingException _) {
      throw Refusal.of(CommonCode.INVALID_ARGUMENT, "The file is not UTF-8.")
          .next("Save it as UTF-8.");
    } catch (Refusal e) {
      throw withoutFlags(e);
    }
  }

  /// The loader's advice names its command's flags, which there is no place to give here.
  private static Refusal withoutFlags(Refusal refusal) {
    String problem = refusal.getMessage().replaceFirst("\\. [A-Z][^.]* --[a-z].*", ".");
    return problem.equals(refusal.getMessage())
        ? refusal
        : Refusal.of(refusal.code(), "%s", problem)
            .next(
                "A file that starts with its header, has dates as 2025-01-31 and numbers as 1234.5,"
                    + " is always clear.");
  }

  private List<Field> fields(Map<String, String> types, Others others) throws IOException {
    Conventions<Reading.DecimalMark> marks =
        new Conventions<>(List.of(Reading.DecimalMark.values()), Optional.empty());
    Conventions<Reading.DateOrder> dates =
        new Conventions<>(List.of(Reading.DateOrder.values()), Optional.empty());
    try (Records records = opener.open(Progress.IGNORED)) {
      List<String> names = records.names();
      List<ColumnSurvey> surveys =
          names.stream().map(_ -> new ColumnSurvey(marks.allowed(), dates.allowed())).toList();
      while (records.next()) {
        for (int position = 0; position < names.size(); position++) {
          String cell = cell(records, position);
          if (cell != null) {
            surveys.get(position).add(cell, records.syntax(position), records.line());
          }
        }
      }
      surveys.forEach(survey -> survey.testify(marks, dates));
      Map<String, String> declared = declared(types, names);
      List<Field> fields = new ArrayList<>();
      for (int position = 0; position < names.size(); position++) {
        if (!names.get(position).isBlank() || !surveys.get(position).isEmpty()) {
          String name =
              names.get(position).isBlank() ? "column_" + (position + 1) : names.get(position);
          Optional<String> type =
              Optional.ofNullable(
                  declared.getOrDefault(name, others == Others.TEXT ? "VARCHAR" : null));
          Cells cells =
              surveys
                  .get(position)
                  .settle(
                      name,
                      type.map(SmallCsv::checkedAs),
                      marks,
                      dates,
                      records.suggestsDecimalComma(),
                      _ -> {});
          fields.add(
              new Field(position, name, type.orElseGet(() -> inferred(cells.type())), cells));
        }
      }
      return fields;
    }
  }

  private static Map<String, String> declared(Map<String, String> types, List<String> names) {
    for (String name : types.keySet()) {
      if (names.stream().noneMatch(name::equalsIgnoreCase)) {
        throw Refusal.of(CommonCode.INVALID_ARGUMENT, "The file has no column '%s'.", name)
            .suggesting(Spelling.closest(name, names));
      }
    }
    Map<String, String> declared = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    declared.putAll(types);
    return declared;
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

  private Table rows(List<Field> fields) throws IOException {
    List<List<Value>> rows = new ArrayList<>();
    try (Records records = opener.open(Progress.IGNORED)) {
      while (records.next()) {
        rows.add(fields.stream().map(field -> value(records, field)).toList());
      }
    }
    return new Rows(
        fields.stream().map(field -> new Column(field.name(), field.type())).toList(), rows);
  }

  private Value value(Records records, Field field) {
    String cell = cell(records, field.position());
    if (cell == null || field.cells().type().typeId() == Type.TypeID.STRING) {
      return Value.of(cell);
    }
    if (Cells.isMissing(cell.strip())) {
      return Value.NULL;
    }
    String text = field.cells().standard(cell.strip());
    if (text == null) {
      throw Refusal.of(
              CommonCode.INVALID_ARGUMENT,
              "Line %d, column '%s': '%s' does not fit %s as it stands.",
              records.line(),
              field.name(),
              TextSource.excerpt(cell),
              field.type())
          .next("Mend the value, or declare another type.");
    }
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

  private @Nullable String cell(Records records, int position) {
    String cell = records.cell(position);
    return cell == null || nullMarks.contains(cell) ? null : cell;
  }
}
