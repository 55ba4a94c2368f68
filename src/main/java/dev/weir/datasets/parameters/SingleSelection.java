package dev.weir.datasets.parameters;

import dev.weir.datasets.template.Datum;
import dev.weir.datasets.template.Routine;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/// A single-select's value. Its methods give `None` when no option applies.
record SingleSelection(Choices.Offer offer, Optional<Choice> selected) implements Selection {
  static SingleSelection of(Choices.Offer offer, Optional<Given> given) {
    Optional<Choice> first = offer.first();
    if (given.isEmpty() || first.isEmpty()) {
      return new SingleSelection(offer, offer.defaults().findFirst().or(() -> first));
    }
    String id = offer.checked(given.get().one("the id of one option"), given.get());
    return new SingleSelection(offer, Optional.of(offer.withIds(List.of(id)).getFirst()));
  }

  @Override
  public Input input() {
    return offer.input();
  }

  @Override
  public boolean isEnabled() {
    return selected.isPresent();
  }

  @Override
  public Widget widget() {
    return new Widget.SingleSelect(
        input(), offer.items(), offer.hasChildren(), selected.orElseThrow().id());
  }

  @Override
  public Set<String> selectedIds() {
    return selected.map(choice -> Set.of(choice.id())).orElse(Set.of());
  }

  @Override
  public Optional<Routine> method(String name) {
    return Optional.ofNullable(
        switch (name) {
          case "get_selected", "get_selected_quoted" ->
              Routine.of(
                  name,
                  Choice.FIELD_ARGUMENTS,
                  arguments -> answer(name, choice -> choice.field(arguments)));
          case "get_selected_id", "get_selected_id_quoted" ->
              Routine.of(name, () -> answer(name, choice -> Datum.of(choice.id())));
          case "get_selected_label", "get_selected_label_quoted" ->
              Routine.of(name, () -> answer(name, choice -> Datum.of(choice.item().label())));
          default -> null;
        });
  }

  private Datum answer(String method, Function<Choice, Datum> part) {
    Datum value = selected.map(part).orElse(Datum.NONE);
    return method.endsWith("_quoted") && !(value instanceof Datum.None)
        ? Selection.quoted(value)
        : value;
  }
}
