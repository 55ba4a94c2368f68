package dev.weir.datasets.parameters;

import static dev.weir.datasets.project.DatasetCode.INVALID_PARAMETER_SELECTION;

import dev.weir.datasets.project.Section;
import dev.weir.tool.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The options of a select. They are indexed by id, so checking a selection does not grow with
/// their number. An id may repeat, for different users or parents.
final class Choices implements Options {
  /// How a multi-select behaves.
  record Style(boolean showSelectAll, boolean orderMatters, boolean noneIsAll) {
    static final List<String> KEYS = List.of("show_select_all", "order_matters", "none_is_all");

    static Style read(Section arguments) {
      return new Style(
          arguments.flag("show_select_all", true),
          arguments.flag("order_matters", false),
          arguments.flag("none_is_all", true));
    }
  }

  private static final int MOST_LISTED = 40;

  private final Input input;
  private final Style style;
  private final boolean hasChildren;
  private final List<Choice> all;
  private final List<Choice> defaults;
  private final Map<String, List<Integer>> positions = new HashMap<>();

  Choices(Input input, Style style, boolean hasChildren, List<Choice> all) {
    this.input = input;
    this.style = style;
    this.hasChildren = hasChildren;
    this.all = List.copyOf(all);
    defaults = all.stream().filter(Choice::isDefault).toList();
    for (int position = 0; position < all.size(); position++) {
      positions.computeIfAbsent(all.get(position).id(), _ -> new ArrayList<>(1)).add(position);
    }
  }

  @Override
  public Selection select(Audience.Viewer viewer, Optional<Given> given) {
    Offer offer = new Offer(viewer);
    return input.kind() == Kind.SINGLE_SELECT
        ? SingleSelection.of(offer, given)
        : MultiSelection.of(offer, given);
  }

  @Override
  public Set<String> ids(Audience.Viewer viewer) {
    return new Offer(viewer).all().stream().map(Choice::id).collect(Collectors.toSet());
  }

  /// The options that one viewer sees, worked out only as far as they are asked for.
  final class Offer {
    private final Audience.Viewer viewer;

    private Offer(Audience.Viewer viewer) {
      this.viewer = viewer;
    }

    Input input() {
      return input;
    }

    Style style() {
      return style;
    }

    boolean hasChildren() {
      return hasChildren;
    }

    List<Choice> all() {
      return viewer.seesAll() ? all : seen(all.stream()).toList();
    }

    List<Widget.Item> items() {
      return seen(all.stream()).map(Choice::item).toList();
    }

    Optional<Choice> first() {
      return seen(all.stream()).findFirst();
    }

    Stream<Choice> defaults() {
      return seen(defaults.stream());
    }

    /// Those that have one of these ids, in the order of the options.
    List<Choice> withIds(List<String> ids) {
      return seen(ids.stream()
              .flatMap(id -> positions.getOrDefault(id, List.of()).stream())
              .sorted()
              .distinct()
              .map(all::get))
          .toList();
    }

    boolean has(String id) {
      return positions.getOrDefault(id, List.of()).stream()
          .anyMatch(position -> viewer.sees(all.get(position).audience()));
    }

    /// Refuses an id that is not on offer, naming only those that are.
    String checked(String id, Given given) {
      if (has(id)) {
        return id;
      }
      List<Widget.Item> items = items();
      if (items.isEmpty()) {
        throw given.refusal(
            INVALID_PARAMETER_SELECTION,
            id,
            "nothing, as no option applies to the other selections; leave it out");
      }
      List<String> labelled =
          items.stream()
              .filter(item -> item.label().equalsIgnoreCase(id))
              .map(Widget.Item::id)
              .limit(3)
              .toList();
      throw given
          .refusal(INVALID_PARAMETER_SELECTION, id, "an option's id: " + listed(items))
          .suggesting(
              labelled.isEmpty()
                  ? Spelling.closest(id, items.stream().map(Widget.Item::id).toList())
                  : labelled);
    }

    private Stream<Choice> seen(Stream<Choice> choices) {
      return choices.filter(choice -> viewer.sees(choice.audience()));
    }
  }

  private static String listed(List<Widget.Item> items) {
    String head =
        items.stream()
            .limit(MOST_LISTED)
            .map(
                item ->
                    "'"
                        + item.id()
                        + (item.label().equals(item.id()) ? "'" : "' (" + item.label() + ")"))
            .collect(Collectors.joining(", "));
    return items.size() <= MOST_LISTED
        ? head
        : head
            + " and "
            + (items.size() - MOST_LISTED)
            + " more, which the dataset's parameters list";
  }
}
