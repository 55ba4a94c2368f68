package dev.weir.datasets.template;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/// What `+ - * / // % **` mean for each pair of types.
final class Operators {
  private Operators() {}

  static Datum apply(String operator, Datum left, Datum right) {
    if (Numbers.isNumber(left) && Numbers.isNumber(right)) {
      return Numbers.apply(operator, left, right);
    }
    Optional<Datum> result =
        switch (operator) {
          case "+" -> concatenate(left, right);
          case "-" -> Dates.difference(left, right);
          case "*" -> repeat(left, right).or(() -> repeat(right, left));
          case "%" ->
              left instanceof Datum.Text(String format)
                  ? Optional.of(Datum.of(PercentFormat.apply(format, right)))
                  : Optional.empty();
          default -> Optional.empty();
        };
    return result.orElseThrow(() -> mismatch(operator, left, right));
  }

  static TemplateError mismatch(String operator, Datum left, Datum right) {
    if (left instanceof Datum.Undefined undefined) {
      return undefined.error();
    }
    return right instanceof Datum.Undefined undefined
        ? undefined.error()
        : TemplateError.of(
            "'%s' does not work on %s and %s.", operator, left.typeName(), right.typeName());
  }

  private static Optional<Datum> concatenate(Datum left, Datum right) {
    if (left instanceof Datum.Text(String first) && right instanceof Datum.Text(String second)) {
      Budget.spendOnText(first.length() + second.length());
      return Optional.of(Datum.of(first + second));
    }
    if (!Sequences.isListOrTuple(left) || left.getClass() != right.getClass()) {
      return Optional.empty();
    }
    List<Datum> items = new ArrayList<>(Sequences.items(left));
    items.addAll(Sequences.items(right));
    return Optional.of(Sequences.like(left, items));
  }

  private static Optional<Datum> repeat(Datum sequence, Datum count) {
    if (!Numbers.isWhole(count)) {
      return Optional.empty();
    }
    int times = sequence.isTrue() ? Math.max(0, Numbers.index(count)) : 0;
    if (sequence instanceof Datum.Text(String text)) {
      return Optional.of(Datum.of(Texts.repeat(text, times)));
    }
    if (!Sequences.isListOrTuple(sequence)) {
      return Optional.empty();
    }
    List<Datum> items = Sequences.items(sequence);
    Budget.spendOnItems((long) items.size() * times);
    return Optional.of(
        Sequences.like(
            sequence, Collections.nCopies(times, items).stream().flatMap(List::stream).toList()));
  }
}
