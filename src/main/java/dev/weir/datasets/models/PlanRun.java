package dev.weir.datasets.models;

import dev.weir.datasets.models.connections.Database;
import dev.weir.datasets.models.connections.StatementFailure;
import dev.weir.datasets.project.DatasetCode;
import dev.weir.engine.Fixture;
import dev.weir.engine.Guard;
import dev.weir.engine.QueryFailure;
import dev.weir.engine.Sandbox;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.engine.Workload;
import dev.weir.table.Table;
import dev.weir.tool.Call;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// Runs one plan, in a slot. Seeds and attachments stay in the worker for the next call; what the
/// plan itself makes does not.
final class PlanRun {
  /// The name of a query that the caller wrote, which no file can have.
  static final String CALLERS_QUERY = "/query";

  private final ModelRuntime runtime;
  private final Call call;
  private final Plan plan;
  private final Session session;
  private final List<Sql> temporaryTables = new ArrayList<>();

  private PlanRun(ModelRuntime runtime, Call call, Plan plan, Session session) {
    this.runtime = runtime;
    this.call = call;
    this.plan = plan;
    this.session = session;
  }

  static Table run(ModelRuntime runtime, Call call, Plan plan, List<Path> duckFiles)
      throws IOException, InterruptedException {
    Inputs inputs = plan.inputs();
    if (inputs.readsBuild() && runtime.live().stamp().isEmpty()) {
      throw notBuilt(plan.steps().getLast().name());
    }
    Sandbox sandbox =
        runtime
            .live()
            .sandbox(inputs.lakeFolders(), inputs.readsDuckFiles() ? duckFiles : List.of());
    try (Session session = runtime.engine().open(call, sandbox, Workload.QUERY)) {
      try {
        return new PlanRun(runtime, call, plan, session).run();
      } catch (InterruptedException e) {
        session.discardInstance();
        throw e;
      }
    }
  }

  private Table run() throws IOException, InterruptedException {
    Plan.Step current = plan.steps().getLast();
    try {
      prepare();
      for (Plan.Step step : plan.steps().subList(0, plan.steps().size() - 1)) {
        current = step;
        keep(step);
      }
      current = plan.steps().getLast();
      return read(current);
    } catch (QueryFailure e) {
      throw explain(current.name(), e);
    } catch (StatementFailure e) {
      throw Failures.of(call, current.name(), e);
    } finally {
      for (Sql table : temporaryTables) {
        undo(Sql.of("DROP TABLE %s", table));
      }
    }
  }

  private void prepare() throws IOException, InterruptedException {
    if (plan.inputs().readsBuild()) {
      runtime.live().attachTo(session);
    }
    plan.inputs().attachTo(session);
    for (Model.Seed seed : plan.inputs().seeds()) {
      Sql table = Relations.inMemory(seed.name());
      session.ensure(
          new Fixture(
              Guard.fold(table.text()),
              plan.key().project(),
              Sql.of("DROP TABLE %s", table),
              Fixture.Tenure.UNTIL_REPLACED),
          () ->
              session.executeOver(
                  seed.rows(), rows -> Sql.of("CREATE TABLE %s AS FROM %s", table, rows)));
    }
  }

  private Table read(Plan.Step step) throws IOException, InterruptedException {
    if (step.connection().orElse(null) instanceof Database.Outside) {
      keep(step);
      return session.whole(
          Sql.of("FROM %s", temporaryTables.getLast()), Session.Expected.MANY_ROWS);
    }
    try {
      enter(step);
      return session.whole(step.sql(), Session.Expected.MANY_ROWS);
    } finally {
      leave(step);
    }
  }

  private void keep(Plan.Step step) throws IOException, InterruptedException {
    Sql name = Sql.name(step.name());
    if (step.connection().orElse(null) instanceof Database.Outside outside) {
      session.executeOver(
          runtime.connections().rows(outside, step.sql(), runtime.limits()),
          rows -> Sql.of("CREATE TEMP TABLE %s AS FROM %s", name, rows));
    } else {
      try {
        enter(step);
        session.execute(Sql.of("CREATE TEMP TABLE %s AS %s", name, step.sql()));
      } finally {
        leave(step);
      }
    }
    temporaryTables.add(Sql.of("temp.main.%s", name));
  }

  /// A dbview on a DuckDB file names that file's tables bare.
  private void enter(Plan.Step step) throws InterruptedException {
    if (step.connection().orElse(null) instanceof Database.DuckFile file) {
      session.execute(Sql.of("USE %s", Sql.name(file.catalog())));
    }
  }

  private void leave(Plan.Step step) throws InterruptedException {
    if (step.connection().isPresent()) {
      undo(Sql.of("USE memory"));
    }
  }

  /// If this fails, so has the call, and that failure is the one to tell.
  private void undo(Sql statement) throws InterruptedException {
    try {
      session.execute(statement);
    } catch (QueryFailure | Refusal _) {
      session.discardInstance();
    }
  }

  private Refusal explain(String model, QueryFailure failure) throws InterruptedException {
    if (failure.kind().equals("catalog")
        && plan.inputs().readsBuild()
        && !LiveBuild.contents(session, Relations.BUILT)
            .keySet()
            .containsAll(plan.inputs().built())) {
      return notBuilt(model);
    }
    return model.equals(CALLERS_QUERY)
        ? Failures.ofOwnSql(failure)
        : Failures.of(call, model, failure);
  }

  private static Refusal notBuilt(String model) {
    return Refusal.of(
            DatasetCode.DEPENDENT_DATA_MODEL_NOT_FOUND,
            "%s reads models that have not been built.",
            model.equals(CALLERS_QUERY) ? "The query" : "'" + model + "'")
        .next("The project's operator makes them with 'weir build'.");
  }
}
