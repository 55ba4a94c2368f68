package dev.weir.datasets.polars;

import com.google.errorprone.annotations.FormatMethod;
import dev.weir.datasets.project.DatasetCode;
import dev.weir.tool.Refusal;
import java.util.Arrays;
import java.util.stream.Collectors;

/// Refusals of a caller's SQL.
final class Invalid {
  private Invalid() {}

  @FormatMethod
  static Refusal query(String format, Object... arguments) {
    return Refusal.of(DatasetCode.INVALID_SQL_QUERY, format, arguments);
  }

  static Refusal unsupported(String what) {
    return query("sql_query does not support %s.", what);
  }

  static Refusal operands(String operation, Term... operands) {
    return query(
        "%s does not work on %s.",
        operation,
        Arrays.stream(operands)
            .map(term -> term.type().spelling())
            .collect(Collectors.joining(" and ")));
  }

  static Refusal tooLarge() {
    return query("The query is too large or too deeply nested.")
        .next("Split it into steps with WITH.");
  }
}
