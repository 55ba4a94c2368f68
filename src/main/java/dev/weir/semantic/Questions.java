package dev.weir.semantic;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.weir.engine.Engine;
import dev.weir.engine.Result;
import dev.weir.engine.Sandbox;
import dev.weir.engine.Sql;
import dev.weir.scratch.Grant;
import dev.weir.scratch.Origin;
import dev.weir.scratch.Scratch;
import dev.weir.semantic.duckdb.DuckDbRunner;
import dev.weir.semantic.expression.SemanticCode;
import dev.weir.semantic.model.Tables;
import dev.weir.semantic.ossie.Extras;
import dev.weir.semantic.ossie.Ossie;
import dev.weir.semantic.plan.Context;
import dev.weir.semantic.plan.FilterValues;
import dev.weir.semantic.plan.Plan;
import dev.weir.semantic.plan.Planned;
import dev.weir.semantic.plan.Planner;
import dev.weir.semantic.plan.Question;
import dev.weir.semantic.plan.RowFilters;
import dev.weir.semantic.plan.ValuesPlanner;
import dev.weir.semantic.sql.Ran;
import dev.weir.table.RowLimit;
import dev.weir.table.Value;
import dev.weir.tool.Call;
import dev.weir.tool.Default;
import dev.weir.tool.Doc;
import dev.weir.tool.Range;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/// Answers questions of a model: metrics by dimensions, and the values of a dimension.
final class Questions {
  static final String QUERY_TOOL = "query_semantic_model";
  static final String VALUES_TOOL = "list_dimension_values";

  private static final ZoneId UTC = ZoneId.of("UTC");
  private static final int DEFAULT_ROWS = 100;
  private static final int DEFAULT_VALUES = 50;

  record QueryRequest(
      @Doc(SemanticTools.DATABASE) String database,
      @Doc(SemanticTools.NAMESPACE) List<String> namespace,
      @Doc(SemanticTools.MODEL) String model,
      @Doc("Metric names.") @Range(min = 1, max = 5) List<String> metrics,
      @Doc("What to group by.") @Default("[]") @Range(max = 5) List<Question.GroupBy> dimensions,
      @Doc("All must hold.") @Default("[]") @Range(max = 10) List<Question.Filter> filters,
      @Doc("By default the dimensions.") @Default("[]") @Range(max = 5)
          List<Question.OrderBy> orderBy,
      @Doc("Each adds the column metric:kind.") @Default("[]") @Range(max = 5)
          List<Question.Calculation> calculations,
      @Doc("With one grained dimension: add empty periods.") @Default("false") boolean fillGaps,
      @Doc("IANA zone for grains and filters. Default: the model's, else UTC.")
          Optional<String> timeZone,
      @Doc("Read the data as it stood at this ISO instant.") Optional<String> asOf,
      @Doc("Rows shown, by default 100. The table_handle has all.") @Range(min = 1, max = 200)
          Optional<Integer> limit,
      @Doc(SemanticTools.SHARE) Optional<String> share) {
    Question question() {
      return new Question(metrics, dimensions, filters, orderBy, calculations, fillGaps);
    }
  }

  record ValuesRequest(
      @Doc(SemanticTools.DATABASE) String database,
      @Doc(SemanticTools.NAMESPACE) List<String> namespace,
      @Doc(SemanticTools.MODEL) String model,
      @Doc("As DATASET.field.") String field,
      @Doc("Keep values containing this, in any case.") @Range(min = 1, max = 100)
          Optional<String> search,
      @Doc("By default 50.") @Range(min = 1, max = 200) Optional<Integer> limit,
      @Doc(SemanticTools.SHARE) Optional<String> share) {}

  record ValuesAnswer(
      ModelId model,
      String field,
      List<Counted> values,
      boolean truncated,
      Value dataAsOf,
      @JsonProperty("table_handle") String tableHandle,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings) {}

  record Counted(Value value, Value rows) {}

  private record Values(List<Counted> shown, boolean isTruncated) {}

  private final Models models;

  private final DuckDbRunner duckDb;
  private final Runners runners;
  private final Scratch scratch;
  private final InstantSource clock;
  private final AnswerCache<QueryAnswer> answers;
  private final AnswerCache<Values> valueLists;

  Questions(
      Models models, Engine engine, DuckDbRunner duckDb, Scratch scratch, InstantSource clock) {
    answers = new AnswerCache<>(duckDb.shortcuts(), engine.pauses());
    valueLists = new AnswerCache<>(duckDb.shortcuts(), engine.pauses());
    runners = new Runners(engine, duckDb);

    this.models = models;

    this.duckDb = duckDb;
    this.scratch = scratch;
    this.clock = clock;
  }

  QueryAnswer query(Call call, QueryRequest request) throws IOException, InterruptedException {
    Models.Opened opened =
        models.open(
            call.caller(),
            request.database(),
            request.namespace(),
            request.model(),
            request.share());
    Optional<Terms> terms = opened.terms();
    if (terms.isPresent() && request.asOf().isPresent()) {
      throw terms.get().withheld("earlier states of its tables (as_of)");
    }
    Context context =
        context(opened.tables(), request.timeZone(), request.asOf()).under(opened.rowFilters());
    AnswerCache.Worked<QueryAnswer> worked =
        answers.get(
            call.caller(), opened, context, request, () -> answer(call, opened, context, request));
    String handle = keep(QUERY_TOOL, call, opened, worked, worked.answer().units());
    List<String> warnings =
        new ArrayList<>(request.asOf().isEmpty() ? staleNotices(opened, worked.plan()) : List.of());
    terms.flatMap(Terms::notice).ifPresent(warnings::add);
    if (worked.answer().truncated() && request.limit().isEmpty()) {
      warnings.add(
          "Only the first %d rows are shown. Filter, or read all of %s with run_sql."
              .formatted(worked.answer().rowCount(), handle));
    }
    return worked.answer().keptAs(handle, warnings);
  }

  private AnswerCache.Worked<QueryAnswer> answer(
      Call call, Models.Opened opened, Context context, QueryRequest request)
      throws IOException, InterruptedException {
    Planned planned = Planner.plan(context, request.question());
    RowLimit limit = RowLimit.of(request.limit(), DEFAULT_ROWS);
    Ran ran =
        runners.run(
            call,
            opened.database(),
            planned.plan(),
            planned.sought(),
            limit.rows(),
            Optional.of(context).filter(_ -> request.asOf().isEmpty()));
    List<List<Value>> rows = limit.head(ran.result().rows(), row -> row);
    // Under a share's terms, the query names hidden columns and the values of row filters.
    Sql shown = opened.terms().isPresent() ? Sql.EMPTY : ran.shown().get();
    Set<String> notAdditive =
        planned.metrics().stream()
            .filter(metric -> !metric.isAdditive())
            .map(Planned.Measuring::name)
            .collect(Collectors.toSet());
    return new AnswerCache.Worked<>(
        planned.plan(),
        ran,
        notAdditive,
        QueryAnswer.of(
            opened.id(),
            planned,
            rows,
            isCut(ran.result(), rows),
            shown,
            context.zone(),
            ran.warnings()));
  }

  ValuesAnswer values(Call call, ValuesRequest request) throws IOException, InterruptedException {
    Models.Opened opened =
        models.open(
            call.caller(),
            request.database(),
            request.namespace(),
            request.model(),
            request.share());
    Context context =
        context(opened.tables(), Optional.empty(), Optional.empty()).under(opened.rowFilters());
    AnswerCache.Worked<Values> worked =
        valueLists.get(
            call.caller(), opened, context, request, () -> list(call, opened, context, request));
    return new ValuesAnswer(
        opened.id(),
        request.field(),
        worked.answer().shown(),
        worked.answer().isTruncated(),
        dataAsOf(worked.plan()),
        keep(VALUES_TOOL, call, opened, worked, Map.of()),
        staleNotices(opened, worked.plan()));
  }

  private AnswerCache.Worked<Values> list(
      Call call, Models.Opened opened, Context context, ValuesRequest request)
      throws IOException, InterruptedException {
    Plan plan =
        ValuesPlanner.plan(context, opened.model().dimension(request.field()), request.search());
    RowLimit limit = RowLimit.of(request.limit(), DEFAULT_VALUES);
    Ran ran = runners.run(call, opened.database(), plan, List.of(), limit.rows(), Optional.empty());
    List<Counted> shown =
        limit.head(ran.result().rows(), row -> new Counted(row.getFirst(), row.getLast()));
    return new AnswerCache.Worked<>(
        plan, ran, Set.of(), new Values(shown, isCut(ran.result(), shown)));
  }

  private static List<String> staleNotices(Models.Opened opened, Plan plan) {
    return plan.sides()
        .flatMap(Plan.Side::sources)
        .map(source -> source.table().name())
        .distinct()
        .flatMap(name -> opened.database().staleNotice(name).stream())
        .toList();
  }

  static Optional<String> onlyHome(List<Ossie.Dataset> homes) {
    return homes.size() == 1 ? Optional.of(homes.getFirst().name()) : Optional.empty();
  }

  /// The rows of a question to a model that need not be published. They get no handle.
  List<List<Value>> rehearse(Call call, Sandbox sandbox, Tables tables, QueryRequest request)
      throws IOException, InterruptedException {
    Plan plan =
        Planner.plan(context(tables, request.timeZone(), request.asOf()), request.question())
            .plan();
    return duckDb
        .run(call, sandbox, plan, List.of(), request.limit().orElse(DEFAULT_ROWS), Optional.empty())
        .result()
        .rows()
        .rows();
  }

  /// Warns of the texts in a share's filters that no row has. With `!=`, such a one would hide
  /// nothing.
  List<String> misspellings(Call call, Models.Opened opened, RowFilters filters)
      throws IOException, InterruptedException {
    List<String> warnings = new ArrayList<>();
    for (Planned.Sought sought :
        filters.sought(context(opened.tables(), Optional.empty(), Optional.empty()))) {
      warnings.addAll(runners.misspellings(call, opened.database(), sought));
    }
    return warnings;
  }

  Context context(Tables tables, Optional<String> zoneName, Optional<String> asOf) {
    ZoneId zone =
        zoneName.map(Questions::zone).or(tables.model().document().extras()::zone).orElse(UTC);
    Optional<Instant> then = asOf.map(text -> FilterValues.instant(text, zone, "as_of"));
    return new Context(
        then.map(tables::asOf).orElse(tables),
        duckDb.meanings(),
        then.orElseGet(clock::instant),
        zone);
  }

  private static ZoneId zone(String name) {
    return Extras.zoneNamed(name)
        .orElseThrow(
            () ->
                Refusal.of(SemanticCode.INVALID_REQUEST, "'%.100s' is not a time zone.", name)
                    .suggesting(Spelling.closest(name, new TreeSet<>(ZoneId.getAvailableZoneIds())))
                    .next("Give an IANA name, such as Europe/Amsterdam."));
  }

  /// Access that was lost while the rows were read discards them.
  private String keep(
      String tool,
      Call call,
      Models.Opened opened,
      AnswerCache.Worked<?> worked,
      Map<String, String> units)
      throws IOException, InterruptedException {
    Grant grant = opened.grant(worked.plan());
    opened.database().requireStill(grant);
    return worked
        .ran()
        .keeper()
        .keep(
            scratch,
            call,
            Origin.of(tool, grant).withNotAdditive(worked.notAdditive()).withUnits(units));
  }

  private static boolean isCut(Result result, List<?> shown) {
    return result.hasMore() || shown.size() < result.rows().rowCount();
  }

  /// Where there are several homes, an answer is only as fresh as the oldest.
  static Value dataAsOf(Plan plan) {
    return plan.sides()
        .flatMap(side -> side.home().table().committedAt().stream())
        .min(Comparator.naturalOrder())
        .<Value>map(Value.Moment::new)
        .orElse(Value.NULL);
  }
}
