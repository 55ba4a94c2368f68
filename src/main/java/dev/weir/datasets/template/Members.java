package dev.weir.datasets.template;

import java.util.List;
import java.util.Optional;

/// `a.b` and `a[b]`. Each falls back on the other, then on Undefined.
final class Members {
  private Members() {}

  static Datum attribute(Datum owner, String name) {
    Datum key = Datum.of(name);
    return ownAttribute(owner, name)
        .or(() -> ownItem(owner, key))
        .orElseGet(() -> missing(owner, key));
  }

  static Datum item(Datum owner, Datum key) {
    return ownItem(owner, key)
        .or(
            () ->
                key instanceof Datum.Text(String name)
                    ? ownAttribute(owner, name)
                    : Optional.empty())
        .orElseGet(() -> missing(owner, key));
  }

  /// Follows a filter's `attribute` argument, such as `0` or `"address.city"`.
  static Datum path(Datum owner, Datum path) {
    if (!(path instanceof Datum.Text(String dotted))) {
      return item(owner, path);
    }
    Datum found = owner;
    for (String part : dotted.split("\\.", -1)) {
      found = item(found, Numbers.parseWhole(part, 10).map(Datum::of).orElse(Datum.of(part)));
    }
    return found;
  }

  static Optional<Datum> ownAttribute(Datum owner, String name) {
    return switch (owner) {
      case Datum.Undefined undefined -> throw undefined.error();
      case HostObject object -> object.attribute(name);
      case Datum.Date _, Datum.DateTime _ -> Dates.attribute(owner, name);
      default -> method(owner, name).map(Datum.class::cast);
    };
  }

  private static Optional<Routine> method(Datum owner, String name) {
    return switch (owner) {
      case Datum.Text _ -> TextMethods.ALL.bind(name, Texts.of(owner));
      case Datum.Tuple(List<Datum> items) -> CollectionMethods.OF_TUPLES.bind(name, items);
      case ListValue list ->
          CollectionMethods.OF_LISTS
              .bind(name, list)
              .or(() -> CollectionMethods.OF_TUPLES.bind(name, list.items()));
      case Dict dict -> CollectionMethods.OF_DICTS.bind(name, dict);
      case Datum.Real(double value) when name.equals("is_integer") ->
          Optional.of(Routine.of(name, () -> Datum.of(value % 1 == 0)));
      default -> Optional.empty();
    };
  }

  private static Optional<Datum> ownItem(Datum owner, Datum key) {
    return switch (owner) {
      case Datum.Undefined undefined -> throw undefined.error();
      case Dict dict when !(key instanceof ListValue || key instanceof Dict) -> dict.get(key);
      default ->
          Sequences.isIndexed(owner) && Numbers.isWhole(key)
              ? Sequences.at(owner, Numbers.index(key))
              : Optional.empty();
    };
  }

  private static Datum missing(Datum owner, Datum key) {
    String name = key instanceof HostObject || key instanceof Routine ? key.typeName() : key.repr();
    return new Datum.Undefined(
        "The " + owner.typeName() + " has no attribute or item " + name + ".");
  }
}
