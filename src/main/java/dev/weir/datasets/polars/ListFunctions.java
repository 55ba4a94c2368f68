package dev.weir.datasets.polars;

import dev.weir.datasets.polars.Type.Kind;
import java.util.List;

/// Polars' functions on lists.
final class ListFunctions {
  private ListFunctions() {}

  static Functions table() {
    return new Functions()
        .add(
            "list_value",
            1,
            Functions.MANY,
            call ->
                Term.call(
                    Coercion.common(call.all()).list(), "list_value", Coercion.unify(call.all())))
        .add("array_get", 2, call -> Term.of(item(call), "#1[#2]", call.list(0), call.integer(1)))
        .add("array_length", 1, call -> Term.of(Type.BIGINT, "len(#1)", call.list(0)))
        .add("array_lower", 1, call -> Term.of(item(call), "list_min(#1)", call.list(0)))
        .add(
            "array_upper",
            1,
            call ->
                Term.of(
                    item(call),
                    item(call).is(Kind.FLOAT)
                        ? "- list_min(list_transform(#1, lambda item: - item))"
                        : "list_max(#1)",
                    call.list(0)))
        .add(
            "array_sum",
            1,
            call ->
                Term.of(
                        item(call).widened(),
                        "CASE WHEN #1 IS NOT NULL THEN coalesce(list_sum(#1), 0) END",
                        numbers(call))
                    .settled())
        .add(
            "array_mean",
            1,
            call -> Term.of(item(call).floating(), "list_avg(#1)", numbers(call)).settled())
        .add(
            "array_reverse",
            1,
            call ->
                Term.of(
                    item(call).list(),
                    "CASE WHEN #1 IS NOT NULL THEN list_reverse(#1) END",
                    call.list(0)))
        .add("array_unique", 1, call -> unique(call.list(0)))
        .add("array_contains", 2, ListFunctions::contains)
        .add("array_to_string", 2, 3, ListFunctions::join)
        .add("unnest", 1, call -> Term.of(item(call), "unnest(#1)", call.list(0)));
  }

  /// Keeps the first of each value, null included.
  static Term unique(Term list) {
    return Term.of(
        list.type(), "list_filter(#1, lambda item, place: list_position(#1, item) = place)", list);
  }

  private static Type item(Operands call) {
    return call.list(0).type().item();
  }

  private static Term numbers(Operands call) {
    if (!item(call).isNumeric()) {
      throw Invalid.operands(call.function(), call.get(0));
    }
    return call.get(0);
  }

  private static Term contains(Operands call) {
    Term wanted =
        Coercion.forComparing(List.of(Term.of(item(call), "NULL"), call.get(1))).getLast();
    return Term.of(
        Type.BOOLEAN,
        "CASE WHEN #1 IS NOT NULL THEN list_position(#1, #2) IS NOT NULL END",
        call.list(0).as(wanted.type().list()),
        wanted);
  }

  private static Term join(Operands call) {
    Term text = Casts.text(Term.of(item(call), "item"));
    return Term.of(
        Type.TEXT,
        "CASE WHEN #1 IS NOT NULL THEN coalesce(array_to_string(list_transform(#1, lambda item:"
            + " coalesce(#3, #4)), #2), '') END",
        call.list(0),
        call.text(1),
        text,
        call.has(2) ? call.text(2) : Term.NULL);
  }
}
