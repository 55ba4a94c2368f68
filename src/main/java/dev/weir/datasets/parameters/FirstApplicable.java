package dev.weir.datasets.parameters;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// The options of a date, number or text parameter, of which the first that applies gives the
/// bounds and the default.
record FirstApplicable(Input input, List<Option> options) implements Options {
  record Option(Audience audience, Function<Optional<Given>, Selection> select) {}

  @Override
  public Selection select(Audience.Viewer viewer, Optional<Given> given) {
    return options.stream()
        .filter(option -> viewer.sees(option.audience()))
        .findFirst()
        .map(option -> option.select().apply(given))
        .orElseGet(() -> new Disabled(input));
  }
}
