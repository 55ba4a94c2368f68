package dev.weir.scratch;

import dev.weir.engine.Guard;
import dev.weir.engine.QueryFailure;
import dev.weir.engine.Result;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.table.Column;
import dev.weir.table.Rows;
import dev.weir.table.Value;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/// Carries out one statement of `run_sql`.
final class Statements {
  private static final String TOOL = "run_sql";
  private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_ ]{0,127}");

  record Done(String status) {
    static final Done OK = new Done("ok");
  }

  private final Runner runner;
  private final Space space;
  private final ScratchGuard guard;
  private final SourceCalls sources;

  /// The grants of all that the statement has read, also to fill in its own text.
  private final Set<Grant> grants = new HashSet<>();

  Statements(Call call, Runner runner, ScratchGuard guard, List<TableSource> sources) {
    this.runner = runner;
    this.space = runner.space();
    this.guard = guard;
    this.sources = new SourceCalls(call, space, sources, this::rowsOf, grants);
  }

  Object run(Statement statement, Optional<Integer> limit)
      throws IOException, InterruptedException {
    try {
      return switch (statement) {
        case Statement.Select(String sql) -> select(guarded(sql), limit);
        case Statement.Explain(String options, String sql) -> {
          Query query = guarded(sql);
          yield inspect(
              query, Sql.of("EXPLAIN %s FROM %s", Sql.of(options), query.nested()), limit);
        }
        case Statement.TableInfo(String table) ->
            inspect(
                runner.wholeOf(table),
                Sql.of("FROM pragma_table_info(%s)", Sql.literal(Sql.name(table).text())),
                limit);
        case Statement.ShowTables _ -> {
          List<List<Value>> names =
              space.tables().stream()
                  .map(entry -> List.of(Value.of(entry.name().spelling())))
                  .toList();
          yield answer(
              Results.held(new Rows(List.of(new Column("name", "VARCHAR")), names)),
              Origin.of(TOOL),
              limit,
              List.of());
        }
        case Statement.Define define -> define(define);
      };
    } finally {
      sources.dropTables();
    }
  }

  private Query guarded(String sql) throws IOException, InterruptedException {
    return checked(OpenPivots.closed(sources.resolve(sql), this::rowsOf));
  }

  private Query checked(String sql) throws IOException, InterruptedException {
    try (Session session = runner.open()) {
      return guard.check(session, sql);
    } catch (QueryFailure failure) {
      throw SqlErrors.failed(failure, List.of(), space.folder());
    }
  }

  private Result rowsOf(String sql, int mostRows) throws IOException, InterruptedException {
    Query query = checked(sql);
    return runner.over(
        query,
        (session, inputs) -> {
          grants.addAll(inputs.grants());
          return session.query(Results.head(query.nested(), mostRows), mostRows);
        });
  }

  /// A query's rows, with what they derive from.
  private record Derived(Results.Kept rows, Origin origin, List<String> warnings) {}

  private Derived derive(Query query, int headRows) throws IOException, InterruptedException {
    return runner.over(
        query,
        (session, inputs) -> {
          Results.Kept rows =
              inputs.areSmall() && !inputs.mayCollate()
                  ? Results.tryInMemory(session, space, query.nested(), headRows)
                  : Results.store(session, space, query.nested(), headRows);
          return derived(inputs, rows);
        });
  }

  private Derived derived(Inputs inputs, Results.Kept rows) {
    grants.addAll(inputs.grants());
    Additivity additivity = new Additivity(inputs);
    List<String> warnings = new ArrayList<>(sources.warnings());
    warnings.addAll(additivity.warnings());
    inputs
        .unsetVariables()
        .forEach(
            name ->
                warnings.add("The variable '%s' is not set, so it reads as NULL.".formatted(name)));
    return new Derived(
        rows,
        new Origin(
            TOOL,
            grants,
            additivity.among(rows.head().columns()),
            Units.of(inputs, rows.head().columns())),
        List.copyOf(warnings));
  }

  private TableAnswer select(Query query, Optional<Integer> limit)
      throws IOException, InterruptedException {
    Derived derived = derive(query, limit.orElse(TableAnswer.DEFAULT_LIMIT));
    return answer(derived.rows(), derived.origin(), limit, derived.warnings());
  }

  /// Answers with a few rows about a query, rather than with its own.
  private TableAnswer inspect(Query query, Sql about, Optional<Integer> limit)
      throws IOException, InterruptedException {
    Derived derived =
        runner.over(
            query,
            (session, inputs) ->
                derived(inputs, Results.held(session.query(about, Integer.MAX_VALUE).rows())));
    return answer(derived.rows(), derived.origin().withNotAdditive(Set.of()), limit, List.of());
  }

  private TableAnswer answer(
      Results.Kept rows, Origin origin, Optional<Integer> limit, List<String> warnings) {
    return TableAnswer.of(
        space.addHandle(rows.content(), origin).name().spelling(),
        rows.head(),
        rows.rowCount(),
        limit,
        warnings);
  }

  private Object define(Statement.Define define) throws IOException, InterruptedException {
    Entry.Name name = new Entry.Name(define.name(), define.kind() == Statement.Kind.VARIABLE);
    checkName(define.name());
    if (define.ifTaken() != Statement.IfTaken.REPLACE && space.has(name)) {
      return taken(define);
    }
    // A view would keep the columns that its pivot has today.
    Query query =
        define.kind() == Statement.Kind.VIEW
            ? checked(sources.resolve(define.query()))
            : guarded(define.query());
    Derived derived = define.kind() == Statement.Kind.VIEW ? view(name, query) : derive(query, 0);
    if (name.isVariable()
        && (derived.rows().rowCount() != 1 || derived.rows().head().columns().size() != 1)) {
      throw Refusal.of(ScratchCode.SQL_ERROR, "A variable holds one value.")
          .next("Gather several with list(…).");
    }
    Entry entry = Entry.of(name, derived.rows().content(), derived.origin());
    if (define.ifTaken() == Statement.IfTaken.REPLACE) {
      space.put(entry);
    } else if (!space.putIfAbsent(entry)) {
      return taken(define);
    }
    return derived.warnings().isEmpty()
        ? Done.OK
        : new Warned(Done.OK.status(), derived.warnings());
  }

  private static void checkName(String name) {
    if (Guard.fold(name).startsWith(HandleNumbers.PREFIX)) {
      throw Refusal.of(
              CommonCode.INVALID_ARGUMENT,
              "'%.200s' cannot be the name: handles never change.",
              name)
          .next("Choose one that does not start with %s.", HandleNumbers.PREFIX);
    }
    if (!NAME.matcher(name).matches()) {
      throw Refusal.of(CommonCode.INVALID_ARGUMENT, "'%.200s' cannot be the name.", name)
          .next("Use up to 128 letters, digits and '_'.");
    }
  }

  private static Done taken(Statement.Define define) {
    if (define.ifTaken() == Statement.IfTaken.KEEP) {
      return Done.OK;
    }
    throw Refusal.of(CommonCode.CONFLICT, "You already have a table or view '%s'.", define.name())
        .next("Choose another name, or write CREATE OR REPLACE TEMP.");
  }

  record Warned(String status, List<String> warnings) {}

  /// Tries the view under another name, so that a mistake in it shows now.
  private Derived view(Entry.Name name, Query query) throws IOException, InterruptedException {
    Derived view =
        runner.over(
            query,
            (session, inputs) -> {
              if (inputs.entries().stream()
                  .anyMatch(entry -> entry.name().folded().equals(name.folded()))) {
                throw Refusal.of(
                        ScratchCode.SQL_ERROR, "The view '%s' would read itself.", name.spelling())
                    .next("Give it another name, or make it a table.");
              }
              session.execute(
                  Sql.of("CREATE OR REPLACE TEMP VIEW \"view#trial\" AS FROM %s", query.nested()));
              Rows empty = session.query(Sql.of("FROM \"view#trial\" LIMIT 0"), 0).rows();
              return derived(
                  inputs, new Results.Kept(new Content.View(query, empty.columns()), empty, 0));
            });
    sources.keepTables();
    return view;
  }
}
