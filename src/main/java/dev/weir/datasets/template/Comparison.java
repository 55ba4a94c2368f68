package dev.weir.datasets.template;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;

/// Python's equality, order and membership.
final class Comparison {
  private static final Datum UNDEFINED = new Datum.Undefined("");

  private Comparison() {}

  static boolean holds(String operator, Datum left, Datum right) {
    return switch (operator) {
      case "==" -> equal(left, right);
      case "!=" -> !equal(left, right);
      case "in" -> contains(right, left);
      case "not in" -> !contains(right, left);
      default -> {
        int order = compare(left, right);
        yield !isNan(left)
            && !isNan(right)
            && (order == 0 ? operator.endsWith("=") : order < 0 == operator.startsWith("<"));
      }
    };
  }

  static boolean equal(Datum left, Datum right) {
    if (Sequences.isListOrTuple(left) && left.getClass() == right.getClass()) {
      List<Datum> first = Sequences.items(left);
      List<Datum> second = Sequences.items(right);
      return first.size() == second.size() && firstDifference(first, second) == first.size();
    }
    if (left instanceof Dict first && right instanceof Dict second) {
      return first.size() == second.size()
          && Budget.deeper(
              () ->
                  first.entries().entrySet().stream()
                      .allMatch(
                          entry ->
                              second
                                  .get(entry.getKey())
                                  .filter(value -> equal(entry.getValue(), value))
                                  .isPresent()));
    }
    return !isNan(left) && scalarKey(left).equals(scalarKey(right));
  }

  static int compare(Datum left, Datum right) {
    if (Numbers.isNumber(left) && Numbers.isNumber(right)) {
      return isFinite(left) && isFinite(right)
          ? Numbers.exact(left).compareTo(Numbers.exact(right))
          : Double.compare(Numbers.real(left), Numbers.real(right));
    }
    return switch (left) {
      case Datum.Text(String first) when right instanceof Datum.Text(String second) -> {
        Budget.spendOnText(Math.max(first.length(), second.length()));
        yield Arrays.compare(first.codePoints().toArray(), second.codePoints().toArray());
      }
      case Datum.Date(LocalDate first) when right instanceof Datum.Date(LocalDate second) ->
          first.compareTo(second);
      case Datum.DateTime(LocalDateTime first)
          when right instanceof Datum.DateTime(LocalDateTime second) ->
          first.compareTo(second);
      case Datum _ when Sequences.isListOrTuple(left) && left.getClass() == right.getClass() ->
          compareItems(Sequences.items(left), Sequences.items(right));
      default -> throw Operators.mismatch("<", left, right);
    };
  }

  static boolean contains(Datum container, Datum item) {
    return switch (container) {
      case Datum.Text(String text) -> Texts.find(text, Texts.of(item), 0) >= 0;
      case Dict dict -> dict.get(item).isPresent();
      default -> Sequences.items(container).stream().anyMatch(each -> equal(each, item));
    };
  }

  /// A stand-in whose Java equality is Python's equality of the value.
  static Datum key(Datum datum) {
    return switch (datum) {
      case ListValue _, Dict _ ->
          throw TemplateError.of("A %s cannot be a key. Use a tuple.", datum.typeName());
      case Datum.Tuple(List<Datum> items) ->
          Budget.deeper(() -> Datum.tuple(items.stream().map(Comparison::key).toList()));
      default -> scalarKey(datum);
    };
  }

  private static Datum scalarKey(Datum datum) {
    Budget.spend(1);
    return switch (datum) {
      case Datum.Undefined _ -> UNDEFINED;
      case Datum.Bool _ -> Datum.of(Numbers.whole(datum));
      case Datum.Real(double value) when Double.isFinite(value) && value == Math.rint(value) ->
          Datum.of(Numbers.exact(datum).toBigInteger());
      case Datum.Text _ -> Datum.of(Texts.of(datum));
      default -> datum;
    };
  }

  private static int compareItems(List<Datum> first, List<Datum> second) {
    int at = firstDifference(first, second);
    return at < Math.min(first.size(), second.size())
        ? Budget.deeper(() -> compare(first.get(at), second.get(at)))
        : Integer.compare(first.size(), second.size());
  }

  private static int firstDifference(List<Datum> first, List<Datum> second) {
    return Budget.deeper(
        () -> {
          int at = 0;
          while (at < Math.min(first.size(), second.size())
              && equal(first.get(at), second.get(at))) {
            at++;
          }
          return at;
        });
  }

  private static boolean isNan(Datum datum) {
    return datum instanceof Datum.Real(double value) && Double.isNaN(value);
  }

  private static boolean isFinite(Datum number) {
    return !(number instanceof Datum.Real(double value)) || Double.isFinite(value);
  }
}
