package dev.weir.datasets;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import dev.weir.datasets.project.Dataset;
import dev.weir.datasets.project.DatasetCode;
import dev.weir.datasets.project.Level;
import dev.weir.datasets.project.User;
import dev.weir.scratch.Grant;
import dev.weir.scratch.Origin;
import dev.weir.scratch.Scratch;
import dev.weir.table.Table;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Default;
import dev.weir.tool.Doc;
import dev.weir.tool.Effect;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolset;
import dev.weir.tool.TwoForms;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// The three tools of a datasets project, each named for it.
public final class DatasetTools {
  private static final int DEFAULT_LIMIT = 10;

  record CatalogRequest() {}

  record ParametersRequest(
      @Doc("A dataset's name, from the data catalog.") String dataset,
      @Doc(
              "A JSON object with one key: the parameter that changed. Its value is an option's id,"
                  + " or a list of ids, as in {\"country\": \"nl\"}.")
          JsonNode selectedIds) {}

  record ResultsRequest(
      @Doc("A dataset's name, from the data catalog.") String dataset,
      @Doc(
              """
              A JSON object of selections by parameter name; {} takes every default. By widget_type: \
              single_select, an option's id; multi_select, a list of ids; date, "YYYY-MM-DD"; \
              number, a number; date_range and number_range, a list of two, the lower first; text, a string.\
              """)
          JsonNode parameters,
      @Doc(
              "One SELECT over the table `result`, in Polars SQL, to filter, sort or aggregate all"
                  + " the rows before offset and limit apply.")
          Optional<String> sqlQuery,
      @Doc("The layout of `data`.") @Default("rows") Orientation orientation,
      @Doc("Rows to skip.") @Default("0") long offset,
      @Doc("Rows to return.") Optional<Long> limit) {}

  /// A handle lasts as long as its caller would be given the same rows.
  private record Admission(Datasets datasets, Caller caller, User user, String dataset)
      implements Grant {
    @Override
    public boolean holds() {
      return datasets.stillAdmits(caller, user, dataset);
    }

    @Override
    public Optional<Written> written() {
      return Optional.of(new Written(GRANT, Json.MAPPER.valueToTree(new Admitted(user, dataset))));
    }
  }

  record Admitted(User user, String dataset) {}

  /// The kind of the grants that [#holds] judges.
  public static final String GRANT = "dataset";

  /// Judges a grant that another replica has written.
  public static boolean holds(Datasets datasets, Caller caller, JsonNode terms) {
    Admitted then = Json.MAPPER.treeToValue(terms, Admitted.class);
    return datasets.stillAdmits(caller, then.user(), then.dataset());
  }

  private final Datasets datasets;
  private final Optional<Scratch> scratch;

  /// Without `scratch`, as when no tool could use one, answers carry no handle.
  public DatasetTools(Datasets datasets, Optional<Scratch> scratch) {
    this.datasets = datasets;
    this.scratch = scratch;
  }

  public List<Tool> tools() {
    return List.of(catalogTool(), parametersTool(), resultsTool());
  }

  private Tool catalogTool() {
    return declare(
            "get_data_catalog",
            "Lists the datasets that you may read in %s, with their columns, and every parameter"
                + " with its options and default. Call it first.")
        .handling(CatalogRequest.class, (call, _) -> datasets.catalog(call));
  }

  private Tool parametersTool() {
    return declare(
            "get_dataset_parameters",
            """
            Gives the options that a selection leaves for the parameters below it in a dataset of %s, \
            such as a country's cities. Call it when you select in a parameter whose trigger_refresh is true.
            """)
        .handling(ParametersRequest.class, this::parameters);
  }

  private Tool resultsTool() {
    Tool tool =
        declare(
                "get_dataset_results",
                """
                Runs a dataset of %s with your selections, and gives a page of its rows. total_num_rows \
                counts them all: for totals or rankings use sql_query, never the page alone. Select \
                options by id, not by label. A table_handle in the answer holds every row, for run_sql.
                """)
            .handling(ResultsRequest.class, this::results);
    int most = datasets.environment().mostRowsForAgents();
    tool.inputSchema()
        .withObject("/properties/limit")
        .put("default", Math.min(DEFAULT_LIMIT, most))
        .put("minimum", 0)
        .put("maximum", most);
    return tool.withOutputSchema(outputSchema());
  }

  private Tool.Declaration declare(String stem, String description) {
    String project = "the project '" + datasets.info().name() + "'";
    return Tool.named(name(stem), Toolset.DATASETS)
        .describedAs(description.replace("%s", project))
        .thatOnly(Effect.READS);
  }

  private String name(String stem) {
    return stem + "_from_" + datasets.info().name();
  }

  private Widgets parameters(Call call, ParametersRequest request)
      throws IOException, InterruptedException {
    Map<String, JsonNode> selected = selections("selected_ids", request.selectedIds());
    if (selected.size() != 1) {
      throw Refusal.of(
              INVALID_ARGUMENT,
              "Argument 'selected_ids' must have exactly one key, not %d.",
              selected.size())
          .next("Give the parameter that changed; the data catalog has all the defaults.");
    }
    Map.Entry<String, JsonNode> only = selected.entrySet().iterator().next();
    if (only.getValue().isNumber() || only.getValue().isBoolean()) {
      throw Refusal.of(
          INVALID_ARGUMENT,
          "In 'selected_ids', '%s' takes a string or a list of strings, not %s.",
          only.getKey(),
          only.getValue());
    }
    return datasets.parameters(
        call, Optional.of(request.dataset()), selected, Optional.of(only.getKey()));
  }

  private Object results(Call call, ResultsRequest request)
      throws IOException, InterruptedException {
    Visit visit = datasets.visit(call);
    Paging paging = new Paging(request.orientation(), request.offset(), limit(request.limit()));
    Dataset dataset = visit.dataset(request.dataset());
    Result result =
        visit.result(dataset, selections("parameters", request.parameters()), request.sqlQuery());
    Optional<String> handle = handle(call, visit.user(), dataset, result.table());
    Page page =
        request.limit().isPresent()
            ? result.page(paging, handle)
            : result.briefPage(paging, handle);
    return new Headers(call.headers()).wantsFullDataset()
        ? new TwoForms(
            page, result.page(new Paging(request.orientation(), 0, Long.MAX_VALUE), handle))
        : page;
  }

  private long limit(Optional<Long> given) {
    int most = datasets.environment().mostRowsForAgents();
    long limit = given.orElse((long) Math.min(DEFAULT_LIMIT, most));
    if (limit > most) {
      throw Refusal.of(
              DatasetCode.INVALID_LIMIT, "Argument 'limit' may be at most %d, not %d.", most, limit)
          .next("Take further pages with offset, or aggregate with sql_query.");
    }
    return limit;
  }

  private Optional<String> handle(Call call, User user, Dataset dataset, Table table) {
    Origin origin =
        Origin.of(
            name("get_dataset_results"),
            new Admission(datasets, call.caller(), user, dataset.name()));
    return scratch
        .filter(_ -> user.level() != Level.GUEST)
        .flatMap(each -> each.share(call, table, origin));
  }

  /// The object that an argument is, or that its text holds.
  private static Map<String, JsonNode> selections(String argument, JsonNode given) {
    JsonNode object;
    try {
      object = given.isString() ? Json.MAPPER.readTree(given.asString()) : given;
    } catch (JacksonException e) {
      throw notAnObject(argument).next("%s.", e.getOriginalMessage());
    }
    if (!object.isObject() && !object.isMissingNode()) {
      throw notAnObject(argument);
    }
    Map<String, JsonNode> selections = new LinkedHashMap<>();
    object.forEachEntry(selections::put);
    return selections;
  }

  private static Refusal notAnObject(String argument) {
    return Refusal.of(
        INVALID_ARGUMENT,
        "Argument '%s' must be a JSON object, such as {\"name\": \"value\"}.",
        argument);
  }

  private static ObjectNode outputSchema() {
    return (ObjectNode)
        Json.MAPPER.readTree(
            """
            {"type": "object", "required": ["schema", "total_num_rows", "data_details", "data"], "properties": {
              "schema": {"type": "object", "properties": {"fields": {"type": "array", "items": {"type": "object"}}}},
              "total_num_rows": {"type": "integer"},
              "data_details": {"type": "object", "properties": {"num_rows": {"type": "integer"}, "orientation": {"type": "string"}}},
              "data": {"description": "A list for rows and records, an object for columns. Decimals are strings."},
              "table_handle": {"type": "string"},
              "warnings": {"type": "array", "items": {"type": "string"}}}}
            """);
  }
}
