package dev.weir.datasets.parameters;

import dev.weir.datasets.template.Datum;
import dev.weir.datasets.template.Routine;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// A multi-select's value.
///
/// @param ids as the caller sent them; templates get options in their own order
record MultiSelection(Choices.Offer offer, List<String> ids) implements Selection {
  private static final Pattern FIELD_METHOD =
      Pattern.compile("get_selected_list(_quoted)?(_joined)?");
  private static final Pattern OWN_METHOD =
      Pattern.compile("get_selected_(id|label)s(_quoted)?_(as_list|joined)");

  static MultiSelection of(Choices.Offer offer, Optional<Given> given) {
    return new MultiSelection(
        offer,
        given
            .map(each -> checked(offer, each))
            .orElseGet(() -> offer.defaults().map(Choice::id).toList()));
  }

  /// An id may itself hold a comma.
  private static List<String> checked(Choices.Offer offer, Given given) {
    return given
        .lone()
        .filter(offer::has)
        .map(List::of)
        .orElseGet(() -> given.many("a list of options' ids"))
        .stream()
        .map(id -> offer.checked(id, given))
        .toList();
  }

  @Override
  public Input input() {
    return offer.input();
  }

  @Override
  public boolean isEnabled() {
    return offer.first().isPresent();
  }

  @Override
  public Widget widget() {
    Choices.Style style = offer.style();
    return new Widget.MultiSelect(
        input(),
        offer.items(),
        offer.hasChildren(),
        style.showSelectAll(),
        style.orderMatters(),
        ids);
  }

  @Override
  public Set<String> selectedIds() {
    return selected().stream().map(Choice::id).collect(Collectors.toSet());
  }

  @Override
  public Optional<Routine> method(String name) {
    if (name.equals("has_non_empty_selection")) {
      return Optional.of(Routine.of(name, () -> Datum.of(!ids.isEmpty())));
    }
    if (FIELD_METHOD.matcher(name).matches()) {
      return Optional.of(
          Routine.of(
              name,
              Choice.FIELD_ARGUMENTS,
              arguments -> answer(name, choice -> choice.field(arguments))));
    }
    Matcher own = OWN_METHOD.matcher(name);
    if (!own.matches()) {
      return Optional.empty();
    }
    String field = own.group(1);
    return Optional.of(
        Routine.of(name, () -> answer(name, choice -> choice.field(field).orElseThrow())));
  }

  private List<Choice> selected() {
    return ids.isEmpty() && offer.style().noneIsAll() ? offer.all() : offer.withIds(ids);
  }

  private Datum answer(String method, Function<Choice, Datum> part) {
    Stream<Datum> values =
        selected().stream()
            .map(method.contains("_quoted") ? part.andThen(Selection::quoted) : part);
    return method.endsWith("_joined")
        ? Datum.of(values.map(Datum::print).collect(Collectors.joining(",")))
        : Datum.tuple(values.toList());
  }
}
