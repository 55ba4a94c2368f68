package dev.weir.datasets.template;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// The filters that pick from, reorder and summarise lists.
final class SequenceFilters {
  private static final Datum NO_ITEM = new Datum.Undefined("The list is empty.");

  static final Builtins<Datum> ALL =
      new Builtins<Datum>()
          .add("length count", items -> Datum.of(Sequences.length(items)))
          .add("list", items -> new ListValue(Sequences.items(items)))
          .add(
              "first",
              items ->
                  (items instanceof Listing.Generator generator
                          ? generator.next()
                          : Sequences.at(items, 0))
                      .orElse(NO_ITEM))
          .add("last", items -> Sequences.at(items, -1).orElse(NO_ITEM))
          .add("reverse", SequenceFilters::reverse)
          .add("sort", "reverse case_sensitive attribute", SequenceFilters::sort)
          .add("dictsort", "case_sensitive by reverse", SequenceFilters::sortDict)
          .add(
              "items",
              dict ->
                  new Listing.Generator(dict instanceof Datum.Undefined ? List.of() : pairs(dict)))
          .add("unique", "case_sensitive attribute", SequenceFilters::unique)
          .add(
              "min",
              "case_sensitive attribute",
              (items, arguments) ->
                  Sequences.items(items).stream().min(byKey(arguments)).orElse(NO_ITEM))
          .add(
              "max",
              "case_sensitive attribute",
              (items, arguments) ->
                  Sequences.items(items).stream().max(byKey(arguments)).orElse(NO_ITEM))
          .add("sum", "attribute start", SequenceFilters::sum)
          .add("map", "*", SequenceFilters::map)
          .add("select", "*", (items, arguments) -> keep(items, test(arguments, 0)))
          .add("reject", "*", (items, arguments) -> keep(items, test(arguments, 0).negate()))
          .add("selectattr", "*", (items, arguments) -> keep(items, attributeTest(arguments)))
          .add(
              "rejectattr",
              "*",
              (items, arguments) -> keep(items, attributeTest(arguments).negate()))
          .add("groupby", "attribute default case_sensitive", SequenceFilters::group)
          .add("batch", "linecount fill_with", SequenceFilters::batch)
          .add("slice", "slices fill_with", SequenceFilters::slice);

  private SequenceFilters() {}

  /// The part of `item` that the argument `attribute` names, or all of it.
  static Datum chosenPart(Datum item, Arguments arguments) {
    Datum part = arguments.optional("attribute").map(path -> Members.path(item, path)).orElse(item);
    return part instanceof Datum.Undefined ? arguments.optional("default").orElse(part) : part;
  }

  static Comparator<Datum> order(Arguments arguments) {
    Comparator<Datum> ascending =
        (left, right) -> {
          Budget.spend(1);
          return Comparison.compare(left, right);
        };
    return arguments.flag("reverse", false) ? ascending.reversed() : ascending;
  }

  private static Datum folded(Datum key, Arguments arguments) {
    return key instanceof Datum.Text && !arguments.flag("case_sensitive", false)
        ? Datum.of(Texts.of(key).toLowerCase(Locale.ROOT))
        : key;
  }

  private static Datum key(Datum item, Arguments arguments) {
    return folded(chosenPart(item, arguments), arguments);
  }

  private static Comparator<Datum> byKey(Arguments arguments) {
    return Comparator.comparing(item -> key(item, arguments), order(arguments));
  }

  private static Datum reverse(Datum items) {
    if (items instanceof Datum.Text) {
      return Datum.of(TextMethods.reverse(Texts.of(items)));
    }
    List<Datum> reversed = Sequences.items(items).reversed();
    return items instanceof Listing.Generator
        ? new ListValue(reversed)
        : new Listing.Generator(reversed);
  }

  private static Datum sort(Datum items, Arguments arguments) {
    if (!(arguments.optional("attribute").orElse(Datum.NONE) instanceof Datum.Text(String paths))) {
      return sorted(
          Sequences.items(items), item -> Datum.tuple(List.of(key(item, arguments))), arguments);
    }
    List<Datum> each = Texts.split(paths, ",", -1).stream().map(Datum::of).toList();
    return sorted(
        Sequences.items(items),
        item ->
            Datum.tuple(
                each.stream().map(path -> folded(Members.path(item, path), arguments)).toList()),
        arguments);
  }

  private static Datum sortDict(Datum dict, Arguments arguments) {
    int side = List.of("key", "value").indexOf(arguments.text("by", "key"));
    if (side < 0) {
      throw TemplateError.of("dictsort sorts by 'key' or by 'value'.");
    }
    return sorted(
        pairs(dict), pair -> folded(Sequences.items(pair).get(side), arguments), arguments);
  }

  private static Datum sorted(List<Datum> items, Function<Datum, Datum> key, Arguments arguments) {
    return new ListValue(
        items.stream()
            .map(item -> Map.entry(key.apply(item), item))
            .sorted(Map.Entry.comparingByKey(order(arguments)))
            .map(Map.Entry::getValue)
            .toList());
  }

  private static List<Datum> pairs(Datum value) {
    if (value instanceof Dict dict) {
      return dict.pairs();
    }
    throw TemplateError.expected("a dict", value);
  }

  private static Datum unique(Datum items, Arguments arguments) {
    Set<Datum> seen = new HashSet<>();
    return keep(items, item -> seen.add(Comparison.key(key(item, arguments))));
  }

  /// Floats are added as Python adds them, carrying what each step rounds off.
  private static Datum sum(Datum items, Arguments arguments) {
    Datum total = arguments.given("start").orElse(Datum.of(0));
    double lost = 0;
    for (Datum item : Sequences.items(items)) {
      Datum term = chosenPart(item, arguments);
      if (total instanceof Datum.Real(double sum) && term instanceof Datum.Real(double next)) {
        lost +=
            Math.abs(sum) >= Math.abs(next) ? sum - (sum + next) + next : next - (sum + next) + sum;
      }
      total = Operators.apply("+", total, term);
    }
    return lost != 0 && Double.isFinite(lost) ? Datum.of(Numbers.real(total) + lost) : total;
  }

  private static Datum map(Datum items, Arguments arguments) {
    List<Datum> given = arguments.positional();
    if (given.isEmpty() && arguments.optional("attribute").isEmpty()) {
      throw TemplateError.of("map needs the name of a filter, or attribute=.");
    }
    Function<Datum, Datum> change =
        given.isEmpty()
            ? item -> chosenPart(item, arguments)
            : item ->
                Filters.apply(
                    Texts.of(given.getFirst()),
                    item,
                    given.subList(1, given.size()),
                    arguments.keywords());
    return new Listing.Generator(itemsIfAny(items).map(change).toList());
  }

  private static Datum keep(Datum items, Predicate<Datum> test) {
    return new Listing.Generator(itemsIfAny(items).filter(test).toList());
  }

  private static Stream<Datum> itemsIfAny(Datum items) {
    return items.isTrue() ? Sequences.items(items).stream() : Stream.empty();
  }

  /// The test that the arguments name from `start` on, or else truth.
  private static Predicate<Datum> test(Arguments arguments, int start) {
    List<Datum> given = arguments.positional();
    return given.size() <= start
        ? Datum::isTrue
        : item ->
            Tests.apply(
                    Texts.of(given.get(start)),
                    item,
                    given.subList(start + 1, given.size()),
                    arguments.keywords())
                .isTrue();
  }

  private static Predicate<Datum> attributeTest(Arguments arguments) {
    if (arguments.positional().isEmpty()) {
      throw TemplateError.of("The filter needs the name of an attribute.");
    }
    Predicate<Datum> test = test(arguments, 1);
    return item -> test.test(Members.path(item, arguments.positional().getFirst()));
  }

  private static Datum group(Datum items, Arguments arguments) {
    Datum _ = arguments.get("attribute");
    Map<Datum, List<Datum>> groups = new TreeMap<>(order(arguments));
    for (Datum item : Sequences.items(items)) {
      groups.computeIfAbsent(key(item, arguments), _ -> new ArrayList<>()).add(item);
    }
    return new ListValue(
        groups.values().stream()
            .map(
                group ->
                    new Listing.Group(
                        chosenPart(group.getFirst(), arguments), new ListValue(group)))
            .toList());
  }

  private static Datum batch(Datum items, Arguments arguments) {
    int size = positive(arguments, "linecount");
    List<Datum> all = Sequences.items(items);
    List<Datum> batches = new ArrayList<>();
    for (int from = 0; from < all.size(); from += size) {
      batches.add(filled(all.subList(from, Math.min(from + size, all.size())), size, arguments));
    }
    return new Listing.Generator(batches);
  }

  private static Datum slice(Datum items, Arguments arguments) {
    int count = positive(arguments, "slices");
    List<Datum> all = Sequences.items(items);
    List<Datum> slices = new ArrayList<>();
    int from = 0;
    for (int slice = 0; slice < count; slice++) {
      int to = from + all.size() / count + (slice < all.size() % count ? 1 : 0);
      slices.add(filled(all.subList(from, to), all.size() / count + 1, arguments));
      from = to;
    }
    return new Listing.Generator(slices);
  }

  private static Datum filled(List<Datum> items, int size, Arguments arguments) {
    List<Datum> filled = new ArrayList<>(items);
    arguments
        .optional("fill_with")
        .ifPresent(fill -> filled.addAll(Collections.nCopies(size - items.size(), fill)));
    return new ListValue(filled);
  }

  private static int positive(Arguments arguments, String name) {
    int count = arguments.integer(name);
    if (count < 1) {
      throw TemplateError.of("'%s' must be at least 1.", name);
    }
    Budget.spendOnItems(count);
    return count;
  }
}
