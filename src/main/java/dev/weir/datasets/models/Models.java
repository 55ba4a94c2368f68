package dev.weir.datasets.models;

import dev.weir.datasets.models.dialect.Dialect;
import dev.weir.datasets.models.dialect.QueryText;
import dev.weir.datasets.polars.ModelSql;
import dev.weir.datasets.project.DatasetCode;
import dev.weir.datasets.template.Datum;
import dev.weir.datasets.template.Template;
import dev.weir.engine.Session;
import dev.weir.table.Table;
import dev.weir.tool.Call;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// The models of one reading of a project. It never changes, and any number of calls may use it.
///
/// No result has `_row_num`. Each stays valid for as long as anything refers to it.
public final class Models {
  private static final Pattern QUERY = Pattern.compile("(?is)\\s*(select|with)\\b.*");

  private final ModelRuntime runtime;
  private final ModelSet set;
  private final SequencedMap<String, Rendered> builds;
  private final Metadata metadata;

  /// Tells this reading from others, without keeping it alive.
  private final Object identity = new Object();

  Models(ModelRuntime runtime, ModelSet set) {
    this.runtime = runtime;
    this.set = set;
    Rendering rendering = new Rendering(set, Map.of());
    set.all(Model.Build.class).forEach(rendering::add);
    builds = rendering.done();
    metadata = Metadata.of(set, builds);
    runtime.engine().expect(duckFiles());
  }

  public List<ModelInfo> all() {
    return List.copyOf(metadata.models().values());
  }

  public Optional<ModelInfo> find(String name) {
    return set.find(name).map(model -> metadata.models().get(model.name()));
  }

  public List<Dependency> lineage() {
    return metadata.lineage();
  }

  public List<Template> macros() {
    return set.macros();
  }

  /// Differs after each build, whichever process made it.
  public Object buildStamp() {
    return runtime.live().stamp();
  }

  /// Renders a model of any kind and all that it reads.
  public Plan plan(String name, Map<String, Datum> variables, Placeholders placeholders) {
    return plan(render(named(name), variables, placeholders), placeholders);
  }

  public Table run(Call call, Plan plan) throws IOException, InterruptedException {
    return Unnumbered.of(PlanRun.run(runtime, call, plan, duckFiles()));
  }

  /// A caller's `sql_query`, in Polars' dialect, over a result.
  public Table query(Call call, Table result, String sql, Duration limit)
      throws IOException, InterruptedException {
    return ResultQuery.run(runtime, call, result, sql, limit);
  }

  /// A caller's DuckDB query over the models, by their names.
  public Table queryModels(
      Call call, String sql, Map<String, Datum> variables, Placeholders placeholders)
      throws IOException, InterruptedException {
    ModelSql checked;
    try (Session session = runtime.engine().openForParsing()) {
      checked =
          ModelSql.check(
              session,
              sql,
              all().stream()
                  .filter(ModelInfo::isQueryable)
                  .map(ModelInfo::name)
                  .collect(Collectors.toSet()));
    }
    Rendered query =
        Rendered.overModels(
            PlanRun.CALLERS_QUERY,
            checked.sql(),
            checked.models().stream().map(this::named).toList());
    SequencedMap<String, Rendered> queries = renderUsed(query, variables, placeholders);
    new LakeGrants(runtime, call, set, builds).require(queries.values());
    return run(call, plan(queries, placeholders));
  }

  public Compiled compile(
      Call call, String name, Map<String, Datum> variables, Placeholders placeholders)
      throws IOException, InterruptedException {
    Model model = named(name);
    if (!(model instanceof Model.Query)) {
      throw Refusal.of(
              DatasetCode.INVALID_SQL_QUERY,
              "The %s '%s' has no query.",
              model.kind().label(),
              model.name())
          .next("Only builds, dbviews and federates are compiled.");
    }
    SequencedMap<String, Rendered> queries = render(model, variables, placeholders);
    new LakeGrants(runtime, call, set, builds).require(queries.values());
    Rendered own = builds.getOrDefault(model.name(), queries.lastEntry().getValue());
    return new Compiled("sql", own.query().text(), placeholders.values());
  }

  /// The rows behind a parameter.
  public Table read(Call call, DataOrigin origin, Optional<String> connection, String tableOrQuery)
      throws IOException, InterruptedException {
    boolean isQuery = QUERY.matcher(tableOrQuery).matches();
    String name = isQuery ? "data_source" : "data_source " + tableOrQuery;
    Rendered rows =
        DataSourceQuery.of(
            set,
            name,
            origin,
            connection,
            isQuery ? tableOrQuery : "SELECT * FROM " + tableOrQuery);
    return run(call, plan(new LinkedHashMap<>(Map.of(name, rows)), new Placeholders()));
  }

  /// Builds beside the live data, then swaps. If it fails, nothing has changed.
  public BuildReport build(Call call, Refresh refresh) throws IOException, InterruptedException {
    return new BuildRun(runtime, call, set, builds).run(refresh, duckFiles());
  }

  private Plan plan(SequencedMap<String, Rendered> queries, Placeholders placeholders) {
    return new Plan(
        queries,
        placeholders.values(),
        new Inputs(set, builds, runtime.lake()),
        identity,
        runtime.live());
  }

  private SequencedMap<String, Rendered> render(
      Model model, Map<String, Datum> variables, Placeholders placeholders) {
    Rendering rendering = rendering(variables, placeholders);
    if (model instanceof Model.Query query && !(model instanceof Model.Build)) {
      rendering.add(query);
    } else {
      QueryText all = QueryText.of("FROM " + Relations.inCall(model).text(), Dialect.DUCKDB, '$');
      rendering
          .done()
          .put(
              model.name(),
              new Rendered(model.name(), all, List.of(model), Optional.empty(), true));
    }
    return rendering.done();
  }

  private SequencedMap<String, Rendered> renderUsed(
      Rendered query, Map<String, Datum> variables, Placeholders placeholders) {
    Rendering rendering = rendering(variables, placeholders);
    for (Model used : query.uses()) {
      if (used instanceof Model.Query model && !(used instanceof Model.Build)) {
        rendering.add(model);
      }
    }
    rendering.done().put(query.name(), query);
    return rendering.done();
  }

  private Rendering rendering(Map<String, Datum> variables, Placeholders placeholders) {
    Map<String, Datum> all = new HashMap<>(variables);
    all.putAll(placeholders.functions());
    return new Rendering(set, all);
  }

  private Model named(String name) {
    return set.find(name)
        .orElseThrow(
            () ->
                Refusal.of(DatasetCode.DATASET_NOT_FOUND, "There is no model '%s'.", name)
                    .suggesting(Spelling.closest(name, set.byName().keySet())));
  }

  private List<Path> duckFiles() {
    return set.duckFiles().stream().flatMap(file -> file.files().stream()).toList();
  }
}
