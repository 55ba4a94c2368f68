package dev.weir.datasets;

import static dev.weir.datasets.project.DatasetCode.DATASET_NOT_FOUND;
import static dev.weir.datasets.project.DatasetCode.INVALID_PARAMETER_SELECTION;
import static dev.weir.datasets.project.DatasetCode.INVALID_PROJECT;
import static dev.weir.datasets.project.DatasetCode.UNAUTHORIZED_ACCESS_TO_DATASET;
import static dev.weir.datasets.project.DatasetCode.USER_REQUIRED;

import dev.weir.datasets.models.Compiled;
import dev.weir.datasets.models.Models;
import dev.weir.datasets.models.Placeholders;
import dev.weir.datasets.models.Plan;
import dev.weir.datasets.models.Refresh;
import dev.weir.datasets.models.UserText;
import dev.weir.datasets.parameters.Input;
import dev.weir.datasets.parameters.Selections;
import dev.weir.datasets.project.Dataset;
import dev.weir.datasets.project.Level;
import dev.weir.datasets.project.Names;
import dev.weir.datasets.project.User;
import dev.weir.datasets.template.Datum;
import dev.weir.datasets.template.Dict;
import dev.weir.table.Table;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// One call on a project, by a user whose rights were read for it.
final class Visit {

  private final Call call;
  private final User user;
  private final Project project;
  private final Optional<String> fault;

  Visit(Call call, User user, LiveProject.State state) {
    this.call = call;
    this.user = user;
    project = state.project();
    fault = state.fault();
    if (project.manifest().info().requiresSignIn() && user.level() == Level.GUEST) {
      throw Refusal.of(USER_REQUIRED, "This project has no guests. Sign in, or send an API key.");
    }
  }

  boolean isElevated() {
    return user.level().includes(project.manifest().info().elevatedLevel());
  }

  Catalog catalog() throws IOException, InterruptedException {
    Selections defaults = project.parameters().defaults(call, user);
    return new Catalog(
        defaults.widgets(), inScope().map(this::entry).toList(), warnings(defaults.warnings()));
  }

  private Catalog.Entry entry(Dataset dataset) {
    List<Catalog.Preset> presets =
        dataset.configurables().entrySet().stream()
            .map(each -> new Catalog.Preset(each.getKey(), each.getValue()))
            .toList();
    return new Catalog.Entry(
        dataset.name(),
        dataset.label(),
        dataset.description(),
        isElevated() ? presets : List.of(),
        dataset.parameters(),
        new Catalog.Schema(project.columns(dataset)));
  }

  Internals internals() {
    return isElevated() ? Internals.of(project.manifest(), project.models()) : Internals.HIDDEN;
  }

  List<Input> inputs() {
    return project.parameters().inputs();
  }

  Widgets parameters(Optional<String> dataset, Map<String, JsonNode> given, Optional<String> parent)
      throws IOException, InterruptedException {
    List<String> names =
        dataset.map(name -> dataset(name).parameters()).orElseGet(project.parameters()::names);
    List<String> sent =
        given.entrySet().stream()
            .filter(each -> !each.getValue().isNull())
            .map(Map.Entry::getKey)
            .toList();
    if (parent.isEmpty() && sent.size() > 1) {
      throw Refusal.of(
              INVALID_PARAMETER_SELECTION,
              "Selections were sent for %s.",
              String.join(" and ", sent))
          .next("Send one, or name the one that changed in x_parent_param.");
    }
    Optional<String> changed = parent.or(() -> sent.stream().findFirst());
    Selections selections =
        changed.isPresent()
            ? project.parameters().below(call, user, names, changed.get(), given)
            : select(names, given);
    return new Widgets(selections.widgets());
  }

  Result result(Dataset dataset, Map<String, JsonNode> given, Optional<String> sql)
      throws IOException, InterruptedException {
    Models models = project.models();
    Selections selections = select(dataset.parameters(), given);
    Placeholders placeholders = new Placeholders();
    Plan plan =
        models.plan(
            dataset.model(),
            variables(selections, dataset.configurables(), placeholders),
            placeholders);
    ResultCache.Entry whole = project.results().get(plan.key(), () -> models.run(call, plan));
    Optional<String> query = sql.filter(text -> !text.isBlank());
    Table table = query.isPresent() ? queried(whole, query.get()) : whole.table();
    return new Result(
        table,
        project.columns(dataset),
        warnings(selections.warnings()),
        project.environment().mostRowsOutput());
  }

  /// Remembered too, so that the pages of a query with no ORDER BY fit together.
  private Table queried(ResultCache.Entry whole, String sql)
      throws IOException, InterruptedException {
    record Key(long result, String sql) {}
    ResultCache.Work work =
        () ->
            project.models().query(call, whole.table(), sql, project.environment().sqlTimeLimit());
    return project.results().get(new Key(whole.serial(), sql), work).table();
  }

  Result query(String sql, Map<String, JsonNode> given) throws IOException, InterruptedException {
    requireElevated("query the project's models");
    Placeholders placeholders = new Placeholders();
    Table table =
        project.models().queryModels(call, sql, everyVariable(given, placeholders), placeholders);
    return new Result(
        table, List.of(), warnings(List.of()), project.environment().mostRowsOutput());
  }

  Compiled compiled(String model, Map<String, JsonNode> given)
      throws IOException, InterruptedException {
    requireElevated("see a model's SQL");
    Placeholders placeholders = new Placeholders();
    String name = project.models().find(model).isPresent() ? model : Names.normal(model);
    return project.models().compile(call, name, everyVariable(given, placeholders), placeholders);
  }

  void build() throws IOException, InterruptedException {
    requireElevated("build the project");
    if (fault.isPresent()) {
      throw Refusal.of(INVALID_PROJECT, "Nothing was built. %s", fault.get());
    }
    Object _ = project.models().build(call, Refresh.INCREMENTAL);
    // The build's stamp is in most keys already. This frees them, and forgets outside databases
    // too.
    project.results().clear();
  }

  Dataset dataset(String name) {
    Dataset dataset = project.manifest().datasets().get(Names.normal(name));
    if (dataset == null) {
      List<String> names = inScope().map(Dataset::name).toList();
      throw Refusal.of(DATASET_NOT_FOUND, "There is no dataset '%s'.", name)
          .suggesting(Spelling.closest(name, names))
          .next("The datasets are: %s.", names.isEmpty() ? "none" : String.join(", ", names));
    }
    if (!dataset.scope().admits(user.level())) {
      throw Refusal.of(
              UNAUTHORIZED_ACCESS_TO_DATASET,
              "A %s may not read dataset '%s'.",
              user.level().label(),
              dataset.name())
          .next("The data catalog lists those that you may.");
    }
    return dataset;
  }

  User user() {
    return user;
  }

  private Stream<Dataset> inScope() {
    return project.manifest().datasets().values().stream()
        .filter(dataset -> dataset.scope().admits(user.level()));
  }

  private void requireElevated(String action) {
    if (!isElevated()) {
      throw Refusal.of(
          CommonCode.FORBIDDEN,
          "It takes the access level %s to %s.",
          project.manifest().info().elevatedLevel().label(),
          action);
    }
  }

  /// Why an edit is not being served may quote the project's files, so only the elevated learn it.
  private List<String> warnings(List<String> others) {
    Stream<String> stale =
        fault
            .filter(_ -> isElevated())
            .map(why -> "The project's last edit is not being served. " + why)
            .stream();
    return Stream.concat(others.stream(), stale).toList();
  }

  private Selections select(List<String> names, Map<String, JsonNode> given)
      throws IOException, InterruptedException {
    return project.parameters().select(call, user, names, given);
  }

  /// For a model on its own, which may use any parameter.
  private Map<String, Datum> everyVariable(Map<String, JsonNode> given, Placeholders placeholders)
      throws IOException, InterruptedException {
    Map<String, String> defaults = new LinkedHashMap<>();
    project
        .manifest()
        .configurables()
        .forEach((name, configurable) -> defaults.put(name, configurable.fallback()));
    return variables(select(project.parameters().names(), given), defaults, placeholders);
  }

  private Map<String, Datum> variables(
      Selections selections, Map<String, String> defaults, Placeholders placeholders) {
    Map<String, Datum> variables = variablesOf(user, selections, defaults, placeholders);
    UserText.of(user, masked -> variablesOf(masked, selections, defaults, new Placeholders()))
        .ifPresent(text -> variables.put(UserText.VARIABLE, text));
    return variables;
  }

  private Map<String, Datum> variablesOf(
      User seen, Selections selections, Map<String, String> defaults, Placeholders placeholders) {
    Map<String, Datum> variables = new HashMap<>(selections.variables());
    variables.putAll(placeholders.functions());
    variables.put("user", seen.asDatum());
    variables.put("configurables", configurables(defaults));
    variables.put("ctx", new Dict());
    if (project.context().isPresent()) {
      Map<String, Datum> scope = new HashMap<>(variables);

      scope.put("proj_vars", project.manifest().variables());
      scope.put("env_vars", project.environment().asDatum());
      String _ = project.context().get().render(scope);
    }
    return variables;
  }

  /// Squirrels' clients send the same headers for every user and project, so those that do not
  /// apply are passed over.
  private Datum configurables(Map<String, String> defaults) {
    Map<String, String> sent = new Headers(call.headers()).configurables();
    Map<String, Datum> values = new LinkedHashMap<>();
    defaults.forEach(
        (name, fallback) ->
            values.put(
                name,
                Datum.of(
                    isElevated()
                        ? sent.getOrDefault(name.toLowerCase(Locale.ROOT), fallback)
                        : fallback)));
    return Datum.dict(values);
  }
}
