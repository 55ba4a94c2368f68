package dev.weir.datasets.template;

import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/// The methods of Python's `tuple`, `list` and `dict`.
final class CollectionMethods {
  static final Builtins<List<Datum>> OF_TUPLES =
      new Builtins<List<Datum>>()
          .add(
              "index", "value", (items, arguments) -> found(indexOf(items, arguments.get("value"))))
          .add(
              "count",
              "value",
              (items, arguments) ->
                  Datum.of(
                      items.stream()
                          .filter(item -> Comparison.equal(item, arguments.get("value")))
                          .count()));

  /// Lists also have the methods of tuples.
  static final Builtins<ListValue> OF_LISTS =
      new Builtins<ListValue>()
          .add("append", "item", edit((items, arguments) -> items.add(arguments.get("item"))))
          .add(
              "extend",
              "items",
              edit((items, arguments) -> items.addAll(Sequences.items(arguments.get("items")))))
          .add("insert", "index item", edit(CollectionMethods::insert))
          .add(
              "remove",
              "value",
              edit(
                  (items, arguments) ->
                      removeAt(
                          items, Numbers.index(found(indexOf(items, arguments.get("value")))))))
          .add("clear", "", edit((items, _) -> items.clear()))
          .add("reverse", "", edit((items, _) -> reverse(items)))
          .add(
              "sort",
              "reverse",
              edit((items, arguments) -> items.sort(SequenceFilters.order(arguments))))
          .add(
              "pop",
              "index",
              (list, arguments) -> removeAt(list.editable(), arguments.integer("index", -1)))
          .add("copy", list -> new ListValue(Sequences.items(list)));

  static final Builtins<Dict> OF_DICTS =
      new Builtins<Dict>()
          .add("keys", dict -> new Listing.View("dict_keys", Sequences.items(dict)))
          .add(
              "values",
              dict -> new Listing.View("dict_values", List.copyOf(dict.entries().values())))
          .add("items", dict -> new Listing.View("dict_items", dict.pairs()))
          .add(
              "get",
              "key default",
              (dict, arguments) -> dict.get(arguments.get("key")).orElse(fallback(arguments)))
          .add("setdefault", "key default", CollectionMethods::setDefault)
          .add("pop", "key default", CollectionMethods::pop)
          .add("update", "*", CollectionMethods::update)
          .add("clear", CollectionMethods::clear)
          .add("copy", CollectionMethods::copy);

  private CollectionMethods() {}

  static Datum found(int index) {
    if (index < 0) {
      throw TemplateError.of("The value was not found.");
    }
    return Datum.of(index);
  }

  private static BiFunction<ListValue, Arguments, Datum> edit(
      BiConsumer<List<Datum>, Arguments> change) {
    return (list, arguments) -> {
      change.accept(list.editable(), arguments);
      return Datum.NONE;
    };
  }

  private static int indexOf(List<Datum> items, Datum wanted) {
    return IntStream.range(0, items.size())
        .filter(at -> Comparison.equal(items.get(at), wanted))
        .findFirst()
        .orElse(-1);
  }

  private static void insert(List<Datum> items, Arguments arguments) {
    int index = arguments.integer("index");
    int place = Math.clamp(index < 0 ? index + items.size() : index, 0, items.size());
    Budget.spend(items.size() - place);
    items.add(place, arguments.get("item"));
  }

  private static Datum removeAt(List<Datum> items, int index) {
    int place = index < 0 ? index + items.size() : index;
    if (place < 0 || place >= items.size()) {
      throw TemplateError.of("The list has no item %d.", index);
    }
    Budget.spend(items.size() - place);
    return items.remove(place);
  }

  private static void reverse(List<Datum> items) {
    Budget.spend(items.size());
    Collections.reverse(items);
  }

  private static Datum fallback(Arguments arguments) {
    return arguments.given("default").orElse(Datum.NONE);
  }

  private static Datum setDefault(Dict dict, Arguments arguments) {
    Datum value = dict.get(arguments.get("key")).orElse(fallback(arguments));
    dict.put(arguments.get("key"), value);
    return value;
  }

  private static Datum pop(Dict dict, Arguments arguments) {
    Datum key = arguments.get("key");
    return dict.remove(key)
        .or(() -> arguments.given("default"))
        .orElseThrow(() -> TemplateError.of("The dict has no key %s.", key.repr()));
  }

  private static Datum update(Dict dict, Arguments arguments) {
    dict.update(arguments);
    return Datum.NONE;
  }

  private static Datum clear(Dict dict) {
    Sequences.items(dict).forEach(dict::remove);
    return Datum.NONE;
  }

  private static Datum copy(Dict dict) {
    Dict copy = new Dict();
    dict.entries().forEach(copy::put);
    return copy;
  }
}
