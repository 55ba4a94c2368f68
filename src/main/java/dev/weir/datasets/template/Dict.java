package dev.weir.datasets.template;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// A Python dict, in the order of insertion.
public final class Dict implements Datum {
  private record Pair(Datum key, Datum value) {}

  /// By [Comparison#key], as `1`, `1.0` and `True` are one key.
  private final Map<Datum, Pair> pairs = new LinkedHashMap<>();

  private boolean isShared;

  /// An empty dict that templates may fill.
  public Dict() {}

  static Dict shared(Map<String, ? extends Datum> entries) {
    Dict dict = new Dict();
    entries.forEach(dict::put);
    dict.isShared = true;
    return dict;
  }

  public Optional<Datum> get(String key) {
    return get(Datum.of(key));
  }

  Optional<Datum> get(Datum key) {
    return Optional.ofNullable(pairs.get(Comparison.key(key))).map(Pair::value);
  }

  public void put(String key, Datum value) {
    put(Datum.of(key), value);
  }

  void put(Datum key, Datum value) {
    editable()
        .merge(Comparison.key(key), new Pair(key, value), (old, _) -> new Pair(old.key(), value));
  }

  Optional<Datum> remove(Datum key) {
    return Optional.ofNullable(editable().remove(Comparison.key(key))).map(Pair::value);
  }

  /// Adds the entries of a dict or of a list of pairs, then the keyword arguments.
  Dict update(Arguments arguments) {
    for (Datum source : arguments.positional()) {
      for (Datum pair : source instanceof Dict other ? other.pairs() : Sequences.items(source)) {
        List<Datum> parts = Sequences.unpack(pair, 2);
        put(parts.getFirst(), parts.getLast());
      }
    }
    arguments.keywords().forEach(this::put);
    return this;
  }

  /// A copy of the entries.
  public Map<Datum, Datum> entries() {
    Budget.spend(size());
    Map<Datum, Datum> entries = new LinkedHashMap<>();
    pairs.values().forEach(pair -> entries.put(pair.key(), pair.value()));
    return entries;
  }

  /// Each entry as a tuple of key and value.
  List<Datum> pairs() {
    Budget.spend(size());
    return pairs.values().stream()
        .map(pair -> Datum.tuple(List.of(pair.key(), pair.value())))
        .toList();
  }

  int size() {
    return pairs.size();
  }

  private Map<Datum, Pair> editable() {
    if (isShared) {
      throw TemplateError.of("This dict belongs to the project. Change a copy, made by '.copy()'.");
    }
    return pairs;
  }
}
