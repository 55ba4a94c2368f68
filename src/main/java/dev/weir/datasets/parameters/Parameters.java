package dev.weir.datasets.parameters;

import static dev.weir.datasets.project.DatasetCode.INVALID_PARAMETER_SELECTION;
import static java.util.Objects.requireNonNull;

import dev.weir.datasets.models.Models;
import dev.weir.datasets.project.DatasetCode;
import dev.weir.datasets.project.Manifest;
import dev.weir.datasets.project.Names;
import dev.weir.datasets.project.User;
import dev.weir.tool.Call;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/// A project's parameters, and the cascade among them: an option applies if it is for one of the
/// user's groups, and belongs to an option that is selected in the parent.
public final class Parameters {
  private interface Supply {
    Options get(Call call) throws IOException, InterruptedException;
  }

  private final Map<String, Parameter> parameters = new LinkedHashMap<>();
  private final Map<String, Supply> supplies = new HashMap<>();

  /// Checks every declaration, and reads no data.
  public Parameters(
      Manifest manifest, Models models, Duration optionLifetime, InstantSource clock) {
    manifest
        .parameters()
        .forEach(
            (name, section) ->
                parameters.put(name, Parameter.read(section, manifest.userFields())));
    parameters.values().forEach(this::checkAncestry);
    for (Parameter parameter : parameters.values()) {
      boolean hasChildren =
          parameters.values().stream()
              .anyMatch(other -> other.parent().equals(Optional.of(parameter.name())));
      if (parameter.factory() == Parameter.Factory.FROM_SOURCE) {
        supplies.put(
            parameter.name(),
            new SourcedOptions(
                    new DataSource(parameter, hasChildren), models, optionLifetime, clock)
                ::get);
      } else {
        Options options = parameter.listedOptions(hasChildren);
        supplies.put(parameter.name(), _ -> options);
      }
    }
  }

  private void checkAncestry(Parameter parameter) {
    Set<String> seen = new HashSet<>();
    for (Parameter child = parameter; child.parent().isPresent(); ) {
      String name = child.parent().get();
      Parameter parent = parameters.get(name);
      if (parent == null) {
        throw child
            .arguments()
            .fault("the project has no parameter '%s'.", name)
            .suggesting(Spelling.closest(name, parameters.keySet()));
      }
      boolean isSelect = child.input().kind().isSelect();
      if (isSelect
          ? !parent.input().kind().isSelect()
          : parent.input().kind() != Kind.SINGLE_SELECT) {
        throw child
            .arguments()
            .fault("its parent '%s' must be a %s.", name, isSelect ? "select" : "single-select");
      }
      if (!seen.add(name)) {
        throw parent.arguments().fault("it is its own ancestor. Remove a 'parent_name'.");
      }
      child = parent;
    }
  }

  public List<String> names() {
    return List.copyOf(parameters.keySet());
  }

  public List<Input> inputs() {
    return parameters.values().stream().map(Parameter::input).toList();
  }

  /// Checks each given value against its whole chain of parents, and fills in the defaults. A
  /// parent that is not among `names` narrows only by user group.
  public Selections select(Call call, User user, List<String> names, Map<String, JsonNode> given)
      throws IOException, InterruptedException {
    Cascade cascade = new Cascade(call, user, names, byName(given, names));
    Map<String, Selection> selections = new LinkedHashMap<>();
    List<String> warnings = new ArrayList<>();
    for (String name : names) {
      Selection selection = cascade.select(name);
      // Templates know it as it was declared, perhaps with a dash.
      selections.put(parameter(name).arguments().text("name"), selection);
      if (cascade.given(name).isPresent() && !selection.isEnabled()) {
        warnings.add(
            "Parameter '%s' is disabled, as no option of it applies, so its value had no effect."
                .formatted(name));
      }
    }
    return new Selections(selections, warnings);
  }

  /// Every parameter at its default. One whose options are faulty is disabled, with a warning, so
  /// that the others can still be found.
  public Selections defaults(Call call, User user) throws IOException, InterruptedException {
    Cascade cascade = new Cascade(call, user, names(), Map.of());
    Map<String, Selection> selections = new LinkedHashMap<>();
    List<String> warnings = new ArrayList<>();
    for (Parameter parameter : parameters.values()) {
      try {
        selections.put(parameter.name(), cascade.select(parameter.name()));
      } catch (Refusal refusal) {
        if (refusal.code() != DatasetCode.INVALID_PROJECT) {
          throw refusal;
        }
        selections.put(parameter.name(), new Disabled(parameter.input()));
        warnings.add(
            "Parameter '%s' and its datasets cannot be used. %s"
                .formatted(parameter.name(), refusal.getMessage()));
      }
    }
    return new Selections(selections, warnings);
  }

  /// The parameter `changed`, whatever its own parent holds, and those that descend from it.
  public Selections below(
      Call call, User user, List<String> names, String changed, Map<String, JsonNode> given)
      throws IOException, InterruptedException {
    String top = known(changed, names);
    List<String> family = names.stream().filter(name -> descends(name, top, names)).toList();
    Map<String, JsonNode> values = byName(given, names);
    values.putIfAbsent(
        top,
        parameter(top).input().kind() == Kind.MULTI_SELECT
            ? Json.MAPPER.createArrayNode()
            : Json.MAPPER.nullNode());
    values.keySet().retainAll(family);
    return select(call, user, family, values);
  }

  private boolean descends(String name, String top, List<String> names) {
    return name.equals(top)
        || parameter(name)
            .parent()
            .filter(parent -> names.contains(parent) && descends(parent, top, names))
            .isPresent();
  }

  private static Map<String, JsonNode> byName(Map<String, JsonNode> given, List<String> names) {
    Map<String, JsonNode> values = new HashMap<>();
    given.forEach(
        (name, value) -> {
          if (values.put(known(name, names), value) != null) {
            throw Refusal.of(
                INVALID_PARAMETER_SELECTION,
                "Parameter '%s' is given twice, with '-' and with '_'. Give it once.",
                Names.normal(name));
          }
        });
    return values;
  }

  private static String known(String name, List<String> names) {
    if (!names.contains(Names.normal(name))) {
      throw Refusal.of(INVALID_PARAMETER_SELECTION, "There is no parameter '%s' here.", name)
          .suggesting(Spelling.closest(name, names))
          .next("The parameters are: %s.", names.isEmpty() ? "none" : String.join(", ", names));
    }
    return Names.normal(name);
  }

  private Parameter parameter(String name) {
    return requireNonNull(parameters.get(name));
  }

  /// Selects parents before their children, each once.
  private final class Cascade {
    private final Call call;
    private final User user;
    private final List<String> names;
    private final Map<String, JsonNode> values;
    private final Map<String, Selection> done = new HashMap<>();

    Cascade(Call call, User user, List<String> names, Map<String, JsonNode> values) {
      this.call = call;
      this.user = user;
      this.names = names;
      this.values = values;
    }

    Optional<Given> given(String name) {
      return Optional.ofNullable(values.get(name))
          .filter(value -> !value.isNull())
          .map(value -> new Given(name, value));
    }

    Selection select(String name) throws IOException, InterruptedException {
      Selection selection = done.get(name);
      if (selection == null) {
        Parameter parameter = parameter(name);
        Optional<String> parent = parameter.parent().filter(names::contains);
        Audience.Viewer viewer =
            new Audience.Viewer(
                parameter.userAttribute().map(user::groups),
                parent.isPresent()
                    ? Optional.of(select(parent.get()).selectedIds())
                    : withinReach(parameter.parent()));
        try {
          selection = requireNonNull(supplies.get(name)).get(call).select(viewer, given(name));
        } catch (DataSource.BadRow row) {
          throw row.toldTo(call.caller());
        }
        done.put(name, selection);
      }
      return selection;
    }

    /// All that the user could select in a parent that is left out, so that leaving it out opens
    /// nothing of another group's. Empty if no user group bears on it.
    private Optional<Set<String>> withinReach(Optional<String> name)
        throws IOException, InterruptedException {
      if (name.isEmpty()) {
        return Optional.empty();
      }
      Parameter parameter = parameter(name.get());
      Audience.Viewer viewer =
          new Audience.Viewer(
              parameter.userAttribute().map(user::groups), withinReach(parameter.parent()));
      return viewer.seesAll()
          ? Optional.empty()
          : Optional.of(requireNonNull(supplies.get(name.get())).get(call).ids(viewer));
    }
  }
}
