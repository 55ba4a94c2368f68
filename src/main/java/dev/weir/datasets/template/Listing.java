package dev.weir.datasets.template;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// An object that can be looped over, but is not a list.
sealed interface Listing extends HostObject {
  List<Datum> items();

  @Override
  default Optional<Datum> attribute(String name) {
    return Optional.empty();
  }

  @Override
  default String print() {
    throw TemplateError.of("A %s cannot be printed. Add '| join' or '| list'.", typeName());
  }

  /// A range, or the keys, values or items of a dict.
  record View(String typeName, List<Datum> items) implements Listing {
    @Override
    public boolean isTrue() {
      return !items.isEmpty();
    }
  }

  /// One group of `groupby`: a pair whose parts also have names.
  record Group(Datum grouper, Datum list) implements Listing {
    @Override
    public String typeName() {
      return "group";
    }

    @Override
    public List<Datum> items() {
      return List.of(grouper, list);
    }

    @Override
    public Optional<Datum> attribute(String name) {
      return Optional.ofNullable(Map.of("grouper", grouper, "list", list).get(name));
    }

    @Override
    public String print() {
      return Datum.tuple(items()).print();
    }
  }

  /// What `map`, `select` and their kin give. As in Python it is true even when empty, has no
  /// length, and gives each item once.
  final class Generator implements Listing {
    private final Deque<Datum> remaining;

    Generator(List<Datum> items) {
      remaining = new ArrayDeque<>(items);
    }

    @Override
    public String typeName() {
      return "generator";
    }

    @Override
    public List<Datum> items() {
      List<Datum> items = List.copyOf(remaining);
      remaining.clear();
      return items;
    }

    Optional<Datum> next() {
      return Optional.ofNullable(remaining.poll());
    }
  }
}
