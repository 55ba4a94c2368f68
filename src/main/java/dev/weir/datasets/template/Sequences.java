package dev.weir.datasets.template;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;

/// Looping over, measuring and slicing values. A text counts in code points.
final class Sequences {
  private Sequences() {}

  static boolean isListOrTuple(Datum datum) {
    return datum instanceof ListValue || datum instanceof Datum.Tuple;
  }

  static boolean isIterable(Datum datum) {
    return isIndexed(datum)
        || datum instanceof Dict
        || datum instanceof Listing
        || datum instanceof Datum.Undefined;
  }

  static boolean isIndexed(Datum datum) {
    return isListOrTuple(datum)
        || datum instanceof Datum.Text
        || datum instanceof Listing.Group
        || (datum instanceof Listing.View view && view.typeName().equals("range"));
  }

  /// The items as they are now, whatever later happens to a list.
  static List<Datum> items(Datum datum) {
    List<Datum> items = view(datum);
    Budget.spend(items.size());
    return List.copyOf(items);
  }

  static int length(Datum datum) {
    return switch (datum) {
      case Datum.Text _ -> Texts.length(Texts.of(datum));
      case Dict dict -> dict.size();
      case Listing.Generator _ ->
          throw TemplateError.of("A generator has no length. Add '| list' first.");
      default -> view(datum).size();
    };
  }

  /// A negative index counts from the end.
  static Optional<Datum> at(Datum sequence, int index) {
    List<Datum> items = view(sequence);
    int place = index < 0 ? index + items.size() : index;
    return place >= 0 && place < items.size() ? Optional.of(items.get(place)) : Optional.empty();
  }

  static List<Datum> unpack(Datum datum, int count) {
    List<Datum> items = items(datum);
    if (items.size() != count) {
      throw TemplateError.of("Expected %d values to unpack, not %d.", count, items.size());
    }
    return items;
  }

  static Datum slice(Datum sequence, Datum start, Datum stop, Datum step) {
    if (!isIndexed(sequence)) {
      throw TemplateError.expected("a list or text to slice", sequence);
    }
    int stride = step instanceof Datum.None ? 1 : Numbers.index(step);
    if (stride == 0) {
      throw TemplateError.of("The step of a slice cannot be zero.");
    }
    List<Datum> items = view(sequence);
    int lowest = stride > 0 ? 0 : -1;
    int highest = items.size() + lowest;
    ToIntFunction<Datum> place =
        bound -> {
          int index = Numbers.index(bound);
          return Math.clamp(index < 0 ? index + items.size() : index, lowest, highest);
        };
    int from =
        start instanceof Datum.None ? (stride > 0 ? lowest : highest) : place.applyAsInt(start);
    int to = stop instanceof Datum.None ? (stride > 0 ? highest : lowest) : place.applyAsInt(stop);
    List<Datum> chosen = new ArrayList<>();
    for (int at = from; stride > 0 ? at < to : at > to; at += stride) {
      chosen.add(items.get(at));
    }
    return like(sequence, chosen);
  }

  /// A sequence of the same type as `model`.
  static Datum like(Datum model, List<Datum> items) {
    Budget.spendOnItems(items.size());
    return switch (model) {
      case Datum.Text _ -> Datum.of(Texts.join("", items, Datum::print));
      case Datum.Tuple _, Listing.Group _ -> Datum.tuple(items);
      case Listing.View view -> new Listing.View(view.typeName(), items);
      default -> new ListValue(items);
    };
  }

  private static List<Datum> view(Datum datum) {
    return switch (datum) {
      case Datum.Undefined _ -> List.of();
      case Datum.Tuple(List<Datum> items) -> items;
      case ListValue list -> list.items();
      case Dict dict -> List.copyOf(dict.entries().keySet());
      case Listing listing -> listing.items();
      case Datum.Text(String text) -> {
        Budget.spendOnItems(text.length());
        yield text.codePoints().mapToObj(letter -> Datum.of(Character.toString(letter))).toList();
      }
      default -> throw TemplateError.expected("a list", datum);
    };
  }
}
