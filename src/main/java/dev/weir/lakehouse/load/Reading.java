package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/// What a person has said about a file. Anything left empty is worked out from the file, or refused
/// if the file leaves it open.
///
/// @param types by column name
/// @param tableTypes those that the table has already, which the values must fit
/// @param headerLine the line with the names of the columns, or 0 if there is none
/// @param lastLine the last line with data
/// @param totals what becomes of rows that look like totals
/// @param mergedNumbers what becomes of a number that is merged over several rows of a sheet
public record Reading(
    Map<String, Type> types,
    Map<String, Type> tableTypes,
    Charset encoding,
    Optional<Character> delimiter,
    Optional<DecimalMark> decimalMark,
    Optional<DateOrder> dateOrder,
    Optional<Long> headerLine,
    Optional<Long> lastLine,
    Optional<TotalRows> totals,
    Optional<MergedNumbers> mergedNumbers) {
  public static final Reading INFERRED = withTypes(Map.of());

  public Reading {
    if (headerLine.orElse(0L) < 0) {
      throw Refusal.of(INVALID_ARGUMENT, "--header-line counts from 1.")
          .next("Give 0 if there is no header.");
    }
    if (lastLine.orElse(1L) < 1) {
      throw Refusal.of(INVALID_ARGUMENT, "--last-line counts from 1.")
          .next("Leave it out to load every line.");
    }
  }

  public enum DecimalMark {
    POINT,
    COMMA
  }

  public enum DateOrder {
    DMY,
    MDY
  }

  public enum TotalRows {
    SKIP,
    KEEP
  }

  public enum MergedNumbers {
    REPEAT,
    ONCE
  }

  public static Reading withTypes(Map<String, String> types) {
    return of(types, Map.of());
  }

  /// From the text that [#typeNames] and [#options] give.
  public static Reading of(Map<String, String> types, Map<String, String> options) {
    Function<String, Optional<String>> option = name -> Optional.ofNullable(options.get(name));
    return new Reading(
        parseTypes(types),
        Map.of(),
        option.apply("encoding").map(Charset::forName).orElse(UTF_8),
        option.apply("delimiter").map(text -> text.charAt(0)),
        option.apply("decimal").map(DecimalMark::valueOf),
        option.apply("date-order").map(DateOrder::valueOf),
        option.apply("header-line").map(Long::valueOf),
        option.apply("last-line").map(Long::valueOf),
        option.apply("totals").map(TotalRows::valueOf),
        option.apply("merged-numbers").map(MergedNumbers::valueOf));
  }

  Map<String, String> typeNames() {
    Map<String, String> names = new LinkedHashMap<>();
    types.forEach((column, type) -> names.put(column, type.toString()));
    return names;
  }

  /// Those that were given, by the names of their flags.
  Map<String, String> options() {
    Map<String, String> options = new LinkedHashMap<>();
    BiConsumer<String, Optional<?>> add =
        (name, value) -> value.ifPresent(given -> options.put(name, given.toString()));
    add.accept("encoding", Optional.of(encoding).filter(given -> !given.equals(UTF_8)));
    add.accept("delimiter", delimiter);
    add.accept("decimal", decimalMark);
    add.accept("date-order", dateOrder);
    add.accept("header-line", headerLine);
    add.accept("last-line", lastLine);
    add.accept("totals", totals);
    add.accept("merged-numbers", mergedNumbers);
    return options;
  }

  /// From Iceberg's names of types.
  public static Map<String, Type> parseTypes(Map<String, String> types) {
    Map<String, Type> parsed = new LinkedHashMap<>();
    types.forEach((column, type) -> parsed.put(column, parseType(column, type)));
    return parsed;
  }

  /// With these among the table's types.
  public Reading inheriting(Map<String, Type> more) {
    Map<String, Type> table = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    table.putAll(tableTypes);
    table.putAll(more);
    return new Reading(
        types,
        table,
        encoding,
        delimiter,
        decimalMark,
        dateOrder,
        headerLine,
        lastLine,
        totals,
        mergedNumbers);
  }

  /// The type that is given for a column, or that the table has for it.
  Optional<Type> typeOf(String column) {
    return types.entrySet().stream()
        .filter(given -> given.getKey().equalsIgnoreCase(column))
        .map(Map.Entry::getValue)
        .findFirst()
        .or(() -> Optional.ofNullable(tableTypes.get(column)));
  }

  /// Whether the column's type is the table's, and nobody asked for it.
  boolean inheritsType(String column) {
    return tableTypes.containsKey(column)
        && types.keySet().stream().noneMatch(column::equalsIgnoreCase);
  }

  /// The type given for each of a file's columns, whose names match in any letter case.
  List<Optional<Type>> typesOf(List<String> columns) {
    Map<String, Type> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    given.putAll(tableTypes);
    given.putAll(types);
    for (String name : given.keySet()) {
      if (columns.stream().noneMatch(name::equalsIgnoreCase)) {
        throw Refusal.of(INVALID_ARGUMENT, "The file has no column '%s'.", name)
            .suggesting(Spelling.closest(name, columns))
            .next("Its columns are %s.", String.join(", ", columns));
      }
    }
    return columns.stream().map(name -> Optional.ofNullable(given.get(name))).toList();
  }

  private static Type parseType(String column, String name) {
    try {
      Type type = Types.fromPrimitiveString(name.strip());
      if (Cells.canRead(type)) {
        return type;
      }
    } catch (IllegalArgumentException _) {
      // The refusal below lists the names.
    }
    throw Refusal.of(
            INVALID_ARGUMENT, "'%s' is not a type that column '%s' can be loaded as.", name, column)
        .next(
            "Use boolean, int, long, float, double, decimal(P,S), date, time, timestamp,"
                + " timestamptz, timestamp_ns, timestamptz_ns, string or uuid.");
  }
}
