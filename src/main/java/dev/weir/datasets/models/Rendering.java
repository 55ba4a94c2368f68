package dev.weir.datasets.models;

import static java.util.stream.Collectors.joining;

import dev.weir.datasets.models.connections.Database;
import dev.weir.datasets.models.dialect.Dialect;
import dev.weir.datasets.models.dialect.QueryText;
import dev.weir.datasets.models.dialect.Translation;
import dev.weir.datasets.project.DatasetCode;
import dev.weir.datasets.template.Datum;
import dev.weir.datasets.template.Routine;
import dev.weir.datasets.template.Template;
import dev.weir.datasets.template.TemplateError;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/// Renders models under one set of variables, following what each refers to.
final class Rendering {
  private static final int LONGEST_CHAIN = 200;

  /// Stands for a backslash of the author's while a model is rendered. Nobody can guess it.
  private static final String OWN_BACKSLASH =
      "\uFDEF" + UUID.randomUUID().getLeastSignificantBits() + "\uFDEF";

  private final ModelSet set;
  private final Map<String, Datum> variables;

  /// Each after those it uses.
  private final SequencedMap<String, Rendered> done = new LinkedHashMap<>();

  private final SequencedSet<String> underWay = new LinkedHashSet<>();

  Rendering(ModelSet set, Map<String, Datum> variables) {
    this.set = set;
    this.variables = new HashMap<>(set.constants());
    this.variables.putAll(variables);
  }

  SequencedMap<String, Rendered> done() {
    return done;
  }

  /// Renders a model, then the models it uses. Only a build goes on into other builds.
  void add(Model.Query model) {
    if (done.containsKey(model.name())) {
      return;
    }
    if (!underWay.add(model.name())) {
      String circle =
          underWay.stream().dropWhile(name -> !name.equals(model.name())).collect(joining(" → "));
      throw Refusal.of(
          DatasetCode.INVALID_PROJECT,
          "Models read each other in a circle: %s → %s.",
          circle,
          model.name());
    }
    if (underWay.size() > LONGEST_CHAIN) {
      throw model.declared().yaml().fault("it ends a chain of over %d models.", LONGEST_CHAIN);
    }
    Rendered rendered = render(model);
    if (!rendered.query().isOneStatement()) {
      throw Refusal.of(
          DatasetCode.INVALID_PROJECT, "The model '%s' must be exactly one query.", model.name());
    }
    for (Model used : rendered.uses()) {
      if (used instanceof Model.Query query
          && (used instanceof Model.Build) == (model instanceof Model.Build)) {
        add(query);
      }
    }
    underWay.remove(model.name());
    done.put(model.name(), rendered);
  }

  private Rendered render(Model.Query model) {
    return switch (model) {
      case Model.Dbview view -> translated(view).orElseGet(() -> onItsConnection(view));
      case Model.Federate federate -> inDuckDb(federate, federate.isEager());
      case Model.Build build -> {
        Rendered rendered = inDuckDb(build, build.materialization() == Model.Materialization.TABLE);
        // Only the build may open the project's files, so a view of one could never be read.
        yield new Rendered(
            build.name(),
            rendered.query(),
            rendered.uses(),
            Optional.empty(),
            rendered.isTable() || rendered.query().readsFiles());
      }
    };
  }

  private Rendered inDuckDb(Model.Query model, boolean isTable) {
    Map<String, Model> uses = new LinkedHashMap<>();
    String sql =
        fill(
            model,
            Dialect.DUCKDB,
            List.of("ref"),
            used -> {
              whyNotReadable(model, used)
                  .ifPresent(
                      reason -> {
                        throw TemplateError.of("%s", reason);
                      });
              uses.put(used.name(), used);
              return (model instanceof Model.Build
                      ? Relations.inBuild(used)
                      : Relations.inCall(used))
                  .text();
            });
    for (String name : model.declared().dependsOn()) {
      Model used = set.named(name, model.declared().yaml());
      if (whyNotReadable(model, used).isEmpty()) {
        uses.put(used.name(), used);
      }
    }
    return new Rendered(
        model.name(),
        QueryText.of(sql, Dialect.DUCKDB, '$'),
        List.copyOf(uses.values()),
        Optional.empty(),
        isTable);
  }

  private static Optional<String> whyNotReadable(Model reader, Model used) {
    if (used instanceof Model.Source source && !source.isQueryable()) {
      return Optional.of(Relations.notQueryable(source));
    }
    if (reader instanceof Model.Build
        && (used instanceof Model.Dbview || used instanceof Model.Federate)) {
      return Optional.of(
          "A build cannot read the %s '%s', which runs only for a call."
              .formatted(used.kind().label(), used.name()));
    }
    return Optional.empty();
  }

  private Rendered onItsConnection(Model.Dbview view) {
    QueryText query = dbviewQuery(view, Model.Source::table);
    return new Rendered(view.name(), query, List.of(), Optional.of(view.database()), true);
  }

  /// Over the loaded copies of its sources, if it asks for that and keeps its meaning there.
  private Optional<Rendered> translated(Model.Dbview view) {
    if (!view.translates()) {
      return Optional.empty();
    }
    Dialect dialect = view.database().dialect();
    Set<Model.Source> sources = new LinkedHashSet<>();
    QueryText query =
        dbviewQuery(
            view,
            source -> {
              sources.add(source);
              return Relations.BUILT + "." + dialect.quote(source.name());
            });
    if (sources.isEmpty() || !sources.stream().allMatch(Model.Source::isLoaded)) {
      return Optional.empty();
    }
    return (dialect == Dialect.DUCKDB ? Optional.of(query) : Translation.toDuckDb(query))
        .map(
            duck -> new Rendered(view.name(), duck, List.copyOf(sources), Optional.empty(), false));
  }

  private QueryText dbviewQuery(Model.Dbview view, Function<Model.Source, String> table) {
    Database database = view.database();
    String sql =
        fill(
            view,
            database.dialect(),
            List.of("source", "ref"),
            used -> {
              if (used instanceof Model.Source source
                  && source.origin().equals(new Model.Origin.Connected(database))) {
                return table.apply(source);
              }
              throw TemplateError.of(
                  "'%s' is not a source on the connection '%s', where this dbview runs. Read it in"
                      + " a federate.",
                  used.name(), database.name());
            });
    return QueryText.of(sql, database.dialect(), database.mark());
  }

  private String fill(
      Model.Query model,
      Dialect dialect,
      List<String> functions,
      Function<Model, String> relation) {
    Map<String, Datum> scope = new HashMap<>(variables);
    for (String function : functions) {
      scope.put(
          function,
          Routine.of(
              function,
              List.of("name"),
              arguments -> Datum.of(relation.apply(named(arguments.text("name"))))));
    }
    String sql = text(model.template(), dialect, scope);
    if (!(variables.get(UserText.VARIABLE) instanceof UserText user)) {
      return sql;
    }
    return user.contained(
        model.name(),
        dialect,
        sql,
        masked -> {
          scope.putAll(masked);
          return text(model.template(), dialect, scope);
        });
  }

  /// MySQL takes a backslash for an escape, which only the author may mean by it.
  private static String text(Template template, Dialect dialect, Map<String, Datum> scope) {
    return dialect == Dialect.MYSQL
        ? template
            .render(scope, own -> own.replace("\\", OWN_BACKSLASH))
            .replace("\\", "\\\\")
            .replace(OWN_BACKSLASH, "\\")
        : template.render(scope);
  }

  private Model named(String name) {
    return set.find(name)
        .orElseThrow(
            () ->
                TemplateError.of(
                    "%s",
                    Refusal.of(DatasetCode.INVALID_PROJECT, "There is no model '%s'.", name)
                        .suggesting(Spelling.closest(name, set.byName().keySet()))
                        .getMessage()));
  }
}
