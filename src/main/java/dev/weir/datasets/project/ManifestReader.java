package dev.weir.datasets.project;

import dev.weir.datasets.template.Datum;
import dev.weir.tool.Json;
import dev.weir.tool.Spelling;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/// Reads and checks `squirrels.yml`.
final class ManifestReader {
  private static final Pattern PROJECT_NAME = Pattern.compile("[A-Za-z0-9_-]+");
  private static final Pattern WORD = Pattern.compile("[A-Za-z]+");

  /// Test sets serve only Squirrels' `compile` command, so they change no answer.
  private static final List<String> TOP_KEYS =
      List.of(
          "project_variables",
          "connections",
          "configurables",
          "user_fields",
          "parameters",
          "datasets",
          "packages",
          "selection_test_sets");

  private enum SignIn {
    OPTIONAL,
    REQUIRED
  }

  private ManifestReader() {}

  static Manifest read(Section file, Path root, Environment environment) {
    checkTopKeys(file);
    if (!file.items("packages").isEmpty()) {
      throw file.fault(
          "Weir downloads no 'packages'. Copy their macros into macros/, and remove the list.");
    }
    Section variables = file.section("project_variables");
    ProjectInfo info = info(variables, environment);
    Map<String, Configurable> configurables =
        byName(file, "configurables", ManifestReader::configurable);
    Map<String, Section> parameters =
        byName(file.sections("parameters"), each -> each.section("arguments"), each -> each);
    return new Manifest(
        info,
        variables(variables, info),
        List.copyOf(byName(file, "connections", each -> connection(each, root)).values()),
        configurables,
        UserFields.read(byName(file, "user_fields", each -> each).values()),
        parameters,
        byName(file, "datasets", each -> dataset(each, info, parameters.keySet(), configurables)));
  }

  /// A key that is nothing like ours is let through, as Squirrels does: it may hold YAML anchors.
  private static void checkTopKeys(Section file) {
    if (file.has("authentication")) {
      throw file.fault(
          "'authentication' would have no effect. Write 'auth_type: required' under"
              + " project_variables instead.");
    }
    ObjectNode likeOurs = Json.object();
    file.json()
        .forEachEntry(
            (key, value) -> {
              if (!Spelling.closest(key, TOP_KEYS).isEmpty() || key.equals("auth_type")) {
                likeOurs.set(key, value);
              }
            });
    new Section(file.place(), likeOurs).allowing(TOP_KEYS);
  }

  private static ProjectInfo info(Section variables, Environment environment) {
    String name = variables.text("name");
    if (!PROJECT_NAME.matcher(name).matches()) {
      throw variables.fault(
          "'name' may hold only letters, digits, '_' and '-', as it is part of URLs and tool"
              + " names.");
    }
    String version = variables.text("major_version");
    if (!version.matches("\\d{1,9}")) {
      throw variables.fault("'major_version' must be a whole number, not '%s'.", version);
    }
    // Other keys are the author's own, but a slip in this one would open the project to guests.
    for (String key : variables.json().propertyNames()) {
      if (!variables.has("auth_type")
          && !key.equals("auth_type")
          && key.replaceAll("[-_ ]", "").equalsIgnoreCase("authtype")) {
        throw variables.fault("write '%s' as 'auth_type'.", key);
      }
    }
    return new ProjectInfo(
        name,
        Integer.parseInt(version),
        label(variables, titleCase(name)),
        variables.text("description", ""),
        variables.choice("auth_type", SignIn.class, SignIn.OPTIONAL) == SignIn.REQUIRED,
        environment.elevatedLevel());
  }

  /// As Python's `title` does it: a capital follows every character that is not a letter.
  private static String titleCase(String name) {
    return WORD.matcher(name.replaceAll("[-_]", " ").toLowerCase(Locale.ROOT))
        .replaceAll(
            word -> Character.toUpperCase(word.group().charAt(0)) + word.group().substring(1));
  }

  private static Datum variables(Section declared, ProjectInfo info) {
    ObjectNode variables = Json.object();
    declared.json().forEachEntry(variables::set);
    return Datum.fromJson(
        variables
            .put("label", info.label())
            .put("description", info.description())
            .put("major_version", info.majorVersion())
            .put("auth_type", info.requiresSignIn() ? "required" : "optional"));
  }

  private static Connection connection(Section section, Path root) {
    section.allowing("name", "label", "type", "uri", "sa_create_engine_args");
    if (section.section("sa_create_engine_args").has("connect_args")) {
      throw section.fault(
          "'connect_args' are for Python's drivers. Put them in the query of 'uri', as in"
              + " '?sslmode=require'.");
    }
    return new Connection(
        section.text("name"),
        label(section, section.text("name")),
        section.choice("type", Connection.Type.class, Connection.Type.SQLALCHEMY),
        section.text("uri").replace("{project_path}", root.toString()));
  }

  private static Configurable configurable(Section section) {
    section.allowing("name", "default", "label", "description");
    return new Configurable(
        Names.normal(section.text("name")),
        section.text("default"),
        section.text("label", ""),
        section.text("description", ""));
  }

  private static Dataset dataset(
      Section section,
      ProjectInfo project,
      Set<String> parameters,
      Map<String, Configurable> configurables) {
    section.allowing(
        "name", "label", "description", "model", "scope", "parameters", "configurables");
    String name = section.text("name");
    Scope scope =
        section.choice(
            "scope", Scope.class, project.requiresSignIn() ? Scope.PROTECTED : Scope.PUBLIC);
    if (project.requiresSignIn() && scope == Scope.PUBLIC) {
      throw section.fault(
          "no dataset can be public where 'auth_type' is required. Make it protected or private.");
    }
    List<String> names =
        section.has("parameters")
            ? section.texts("parameters").stream()
                .map(each -> known(section, "parameter", each, parameters))
                .distinct()
                .toList()
            : List.copyOf(parameters);
    Map<String, String> defaults = new LinkedHashMap<>();
    configurables.forEach((key, configurable) -> defaults.put(key, configurable.fallback()));
    byName(section, "configurables", each -> each.allowing("name", "default").text("default"))
        .forEach(
            (key, value) ->
                defaults.put(known(section, "configurable", key, configurables.keySet()), value));
    return new Dataset(
        Names.normal(name),
        label(section, name),
        section.text("description", ""),
        section.optionalText("model").filter(model -> !model.isEmpty()).orElse(name),
        scope,
        names,
        Collections.unmodifiableMap(defaults));
  }

  private static String known(Section section, String kind, String name, Set<String> declared) {
    if (!declared.contains(Names.normal(name))) {
      throw section
          .fault("the project has no %s '%s'.", kind, name)
          .suggesting(Spelling.closest(name, declared));
    }
    return Names.normal(name);
  }

  private static String label(Section section, String fallback) {
    return section.optionalText("label").filter(label -> !label.isEmpty()).orElse(fallback);
  }

  private static <T> Map<String, T> byName(
      Section parent, String key, Function<Section, T> reader) {
    return byName(parent.sections(key), each -> each, reader);
  }

  private static <T> Map<String, T> byName(
      List<Section> sections, UnaryOperator<Section> named, Function<Section, T> reader) {
    Map<String, T> items = new LinkedHashMap<>();
    for (Section section : sections) {
      T item = reader.apply(section);
      if (items.put(Names.normal(named.apply(section).text("name")), item) != null) {
        throw section.fault("the name is used twice.");
      }
    }
    return Collections.unmodifiableMap(items);
  }
}
