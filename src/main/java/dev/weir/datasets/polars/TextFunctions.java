package dev.weir.datasets.polars;

import dev.weir.datasets.polars.Type.Kind;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Polars' functions and operators on text.
final class TextFunctions {
  private static final int WIDEST_PADDING = 10_000;

  /// What Unicode counts as white space. DuckDB trims only spaces.
  private static final Term WHITE_SPACE =
      Term.text(
          IntStream.rangeClosed(0, 0x3000)
              .mapToObj(Character::toString)
              .filter(Pattern.compile("\\p{IsWhite_Space}").asMatchPredicate())
              .collect(Collectors.joining()));

  private TextFunctions() {}

  static Functions table() {
    return new Functions()
        .add(
            "||",
            2,
            call ->
                Term.of(Type.TEXT, "#1 || #2", Casts.text(call.get(0)), Casts.text(call.get(1))))
        .add(
            "concat",
            1,
            Functions.MANY,
            call -> Term.call(Type.TEXT, "concat", call.all().stream().map(Casts::text).toList()))
        .add(
            "concat_ws",
            2,
            Functions.MANY,
            call ->
                Term.call(Type.TEXT, "concat_ws", call.all().stream().map(Casts::text).toList())
                    .named(call.get(1).name()))
        .add(
            "length char_length character_length",
            1,
            call -> onTexts(Type.BIGINT, "length(#1)", call))
        .add("octet_length", 1, call -> onTexts(Type.BIGINT, "strlen(#1)", call))
        .add("bit_length", 1, call -> onTexts(Type.BIGINT, "8 * strlen(#1)", call))
        .add("lower", 1, call -> lower(call.text(0)))
        .add("upper", 1, call -> onTexts(Type.TEXT, "upper(replace(#1, 'ß', 'SS'))", call))
        .add(
            "initcap",
            1,
            call ->
                Term.of(
                    Type.TEXT,
                    "array_to_string(list_transform(regexp_extract_all(#1, '\\pL+|\\PL+'), lambda"
                        + " word: upper(word[1]) || word[2:]), '')",
                    lower(call.text(0))))
        .add(
            "reverse",
            1,
            call ->
                onTexts(Type.TEXT, "array_to_string(list_reverse(string_split(#1, '')), '')", call))
        .add(
            "trim ltrim rtrim",
            1,
            2,
            call ->
                Term.call(
                    Type.TEXT,
                    call.function(),
                    List.of(call.text(0), call.has(1) ? call.text(1) : WHITE_SPACE)))
        .add(
            "left right",
            2,
            call -> Term.call(Type.TEXT, call.function(), List.of(call.text(0), call.integer(1))))
        .add(
            "lpad rpad",
            2,
            3,
            call ->
                Term.of(
                    Type.TEXT,
                    call.function() + "(#1, " + call.count(1, WIDEST_PADDING) + ", #2)",
                    call.text(0),
                    call.has(2) ? call.text(2) : Term.text(" ")))
        .add("substr substring", 2, 3, TextFunctions::substring)
        .add(
            "strpos position", 2, call -> onTexts(Type.BIGINT, "coalesce(strpos(#1, #2), 0)", call))
        .add("replace", 3, TextFunctions::replace)
        .add(
            "split_part",
            3,
            call ->
                Term.of(
                    Type.TEXT,
                    "CASE WHEN #1 IS NOT NULL THEN coalesce(string_split(#1, #2)[#3], '') END",
                    call.text(0),
                    call.text(1),
                    call.integer(2)))
        .add("string_to_array", 2, call -> onTexts(Type.TEXT.list(), "string_split(#1, #2)", call))
        .add("starts_with ^@", 2, call -> onTexts(Type.BOOLEAN, "starts_with(#1, #2)", call))
        .add(
            "ends_with contains",
            2,
            call -> onTexts(Type.BOOLEAN, call.function() + "(#1, #2)", call))
        .add(
            "~~ !~~ ~~* !~~*",
            2,
            call -> onTexts(Type.BOOLEAN, "#1 " + call.function() + " #2", call))
        .add(
            "like_escape ilike_escape not_like_escape not_ilike_escape",
            3,
            call -> onTexts(Type.BOOLEAN, call.function() + "(#1, #2, #3)", call))
        .add("regexp_matches regexp_like", 2, 3, TextFunctions::matches);
  }

  private static Term onTexts(Type type, String template, Operands call) {
    return Term.of(
        type,
        template,
        IntStream.range(0, call.all().size()).mapToObj(call::text).toArray(Term[]::new));
  }

  /// DuckDB maps letter by letter, so it misses a dotted capital I and the sigma that ends a word.
  private static Term lower(Term text) {
    return Term.of(
        Type.TEXT,
        """
        lower(CASE WHEN strlen(#1) = length(#1) THEN #1 ELSE \
        regexp_replace(replace(#1, 'İ', 'i' || chr(775)), '(\\pL)Σ(\\PL|$)', '\\1ς\\2', 'g') END)\
        """,
        text);
  }

  /// Places before the first count towards the length. DuckDB would count them from the end.
  private static Term substring(Operands call) {
    Term start = Term.of(Type.BIGINT, "CASE WHEN #1 < 1 THEN 1 ELSE #1 END", call.integer(1));
    if (!call.has(2)) {
      return Term.of(Type.TEXT, "substring(#1, #2)", call.text(0), start);
    }
    return Term.of(
        Type.TEXT,
        "CASE WHEN #4 >= 0 THEN substring(#1, #2, greatest(#4 + #3 - #2, 0)) END",
        call.text(0),
        start,
        call.integer(1),
        call.integer(2));
  }

  private static Term replace(Operands call) {
    return onTexts(
        Type.TEXT,
        """
        CASE WHEN #2 = '' AND #1 <> '' THEN #3 || array_to_string(list_transform(string_split(#1, ''), lambda letter: letter || #3), '') \
        WHEN #2 = '' THEN #1 || #3 ELSE replace(#1, #2, #3) END\
        """,
        call);
  }

  private static Term matches(Operands call) {
    String flags = call.has(2) ? call.literal(2, Kind.TEXT) : "";
    if (!flags.matches("[ims]*")) {
      throw Invalid.unsupported("the flags '" + flags + "'").next("Use i, m or s.");
    }
    String pattern =
        (flags.isEmpty() ? "" : "(?" + flags + ")") + Patterns.regex(call.literal(1, Kind.TEXT));
    return Term.of(Type.BOOLEAN, "regexp_matches(#1, #2)", call.text(0), Term.text(pattern));
  }
}
