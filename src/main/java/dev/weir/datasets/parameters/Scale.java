package dev.weir.datasets.parameters;

import static dev.weir.datasets.project.DatasetCode.INVALID_PARAMETER_SELECTION;
import static dev.weir.datasets.project.DatasetCode.VALIDATION_ERROR;

import dev.weir.datasets.project.Section;
import dev.weir.datasets.template.Routine;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// The dates or numbers that an option allows. One value is picked from it, or a range of two.
interface Scale<T extends Comparable<? super T>> {
  /// What it allows, to follow "It takes".
  String describe();

  /// Whether a caller's text has the shape of a value, even if it then is none, as 30 February.
  boolean isWellFormed(String text);

  /// The value that a caller's text spells.
  Optional<T> parse(String text);

  /// The value that an option's `key` gives.
  T configured(Section option, String key);

  boolean allows(T value);

  Widget widget(Input input, List<T> values);

  /// A template's method, such as `get_selected_start_date`.
  Optional<Routine> method(String name, List<T> values);

  /// An option whose default is at `keys`: one key for a value, two for a range.
  default Function<Optional<Given>, Selection> option(
      Input input, Section option, List<String> keys) {
    List<T> defaults = keys.stream().map(key -> configured(option, key)).toList();
    for (int end = 0; end < keys.size(); end++) {
      if (!allows(defaults.get(end))) {
        throw option.fault(
            "'%s' must be %s, not %s.", keys.get(end), describe(), defaults.get(end));
      }
    }
    if (isReversed(defaults)) {
      throw option.fault("'%s' is beyond '%s'.", keys.getFirst(), keys.getLast());
    }
    return given ->
        new Picked<>(
            input,
            this,
            given
                .map(each -> keys.size() == 1 ? List.of(one(each)) : range(each))
                .orElse(defaults));
  }

  private T one(Given given) {
    String text = given.one(describe()).strip();
    if (!isWellFormed(text)) {
      throw given.refusal(VALIDATION_ERROR, text, describe());
    }
    return checked(text, given, describe());
  }

  private List<T> range(Given given) {
    String expected = "a list of two values, the lower first, each " + describe();
    List<String> ends = given.many(expected);
    if (ends.size() != 2) {
      throw given.refusal(
          ends.size() > 2 ? VALIDATION_ERROR : INVALID_PARAMETER_SELECTION,
          ends.toString(),
          expected);
    }
    List<T> values = ends.stream().map(end -> checked(end.strip(), given, expected)).toList();
    if (isReversed(values)) {
      throw given.refusal(INVALID_PARAMETER_SELECTION, ends.toString(), expected);
    }
    return values;
  }

  private T checked(String text, Given given, String expected) {
    return parse(text)
        .filter(this::allows)
        .orElseThrow(() -> given.refusal(INVALID_PARAMETER_SELECTION, text, expected));
  }

  private boolean isReversed(List<T> values) {
    return values.getFirst().compareTo(values.getLast()) > 0;
  }

  /// One value from a scale, or the two ends of a range.
  record Picked<T extends Comparable<? super T>>(Input input, Scale<T> scale, List<T> values)
      implements Selection {
    @Override
    public boolean isEnabled() {
      return true;
    }

    @Override
    public Widget widget() {
      return scale.widget(input, values);
    }

    @Override
    public Optional<Routine> method(String name) {
      return scale.method(name, values);
    }
  }
}
