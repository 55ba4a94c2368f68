package dev.weir.datasets.polars;

import dev.weir.datasets.polars.Type.Kind;
import java.util.List;
import java.util.Optional;

/// The type in which Polars lets several values meet.
final class Coercion {
  private Coercion() {}

  /// For the branches of a CASE or UNION, where anything may become text.
  static List<Term> unify(List<Term> terms) {
    Type type = common(terms);
    return terms.stream().map(term -> Casts.strict(term, type)).toList();
  }

  /// For a comparison, where a text literal is read as the date or time that it stands beside.
  static List<Term> forComparing(List<Term> terms) {
    Optional<Type> temporal = terms.stream().map(Term::type).filter(Type::isTemporal).findFirst();
    List<Term> typed =
        terms.stream()
            .map(term -> temporal.map(type -> asTemporal(term, type)).orElse(term))
            .toList();
    Type type = common(typed);
    for (Term term : typed) {
      if (type.is(Kind.TEXT) && !term.type().is(Kind.TEXT, Kind.NULL)) {
        throw Invalid.query("Text cannot be compared with %s.", term.type().spelling())
            .next("CAST one of them.");
      }
    }
    return typed.stream().map(term -> term.as(type)).toList();
  }

  static Type common(List<Term> terms) {
    boolean hasReal = terms.stream().anyMatch(term -> term.type().equals(Type.REAL));
    return terms.stream()
        // A number written out takes the width of a 32-bit float beside it.
        .map(
            term ->
                hasReal && term.literal().isPresent() && term.type().isNumeric()
                    ? Type.REAL
                    : term.type())
        .reduce(Type.NULL, Coercion::common);
  }

  static Type common(Type first, Type second) {
    if (first.kind().compareTo(second.kind()) > 0) {
      return common(second, first);
    }
    if (first.equals(second) || first.is(Kind.NULL)) {
      return second;
    }
    return switch (second.kind()) {
      case INTEGER -> first.isHuge() ? Type.HUGEINT : second.widened();
      case DECIMAL ->
          Type.decimal(Math.max(first.scale(), second.scale()))
              .orFloatIf(first.mayBeFloat() || second.mayBeFloat());
      case FLOAT -> Type.DOUBLE;
      case TEXT -> Type.TEXT;
      case Kind _ when first.is(Kind.TEXT) && second.isTemporal() -> Type.TEXT;
      case Kind _ when first.is(Kind.DATE, Kind.TIMESTAMP) && second.is(Kind.TIMESTAMP) ->
          first.isZoned() ? first : second.isZoned() ? second : Type.TIMESTAMP;
      case Kind _ when first.is(Kind.LIST) && second.is(Kind.LIST) ->
          common(first.item(), second.item()).list();
      default ->
          throw Invalid.query(
                  "%s and %s have no type in common.", first.spelling(), second.spelling())
              .next("CAST one of them.");
    };
  }

  private static Term asTemporal(Term term, Type beside) {
    if (!term.type().is(Kind.TEXT) || term.literal().isEmpty()) {
      return term;
    }
    return term.as(
        beside.is(Kind.DATE) && term.literal().get().contains(":") ? Type.TIMESTAMP : beside);
  }
}
