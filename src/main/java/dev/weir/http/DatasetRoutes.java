package dev.weir.http;

import static dev.weir.http.Route.Audience.CALLERS;
import static dev.weir.http.Route.Audience.ELEVATED;
import static dev.weir.http.Route.Audience.READERS;
import static dev.weir.http.Route.Extras.SELECTIONS;

import dev.weir.datasets.Datasets;
import dev.weir.datasets.Orientation;
import dev.weir.datasets.Paging;
import dev.weir.datasets.project.ProjectInfo;
import dev.weir.http.Route.NoFields;
import dev.weir.mcp.HttpTransport;
import dev.weir.tool.Call;
import dev.weir.tool.Default;
import dev.weir.tool.Doc;
import dev.weir.tool.Json;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// The routes of a project. Each only restates its request for [Datasets].
final class DatasetRoutes {
  static final String BUILD = "/build";
  static final String DATASET = "/dataset/{dataset}";

  /// The release whose API this is.
  private static final String SQUIRRELS_VERSION = "0.6.0";

  static final String ORIENTATION = "The layout of `data`: records, rows or columns.";

  record ParametersRequest(
      @Doc("The parameter that changed, if several selections are sent.")
          Optional<String> xParentParam) {}

  record ResultRequest(
      @Doc("One SELECT over the table `result`, in Polars SQL. It runs before the page is cut.")
          Optional<String> xSqlQuery,
      @Doc(ORIENTATION) @Default("records") String xOrientation,
      @Doc("Rows to skip.") @Default("0") long xOffset,
      @Doc("Rows to return.") @Default("1000") long xLimit) {}

  record QueryRequest(
      @Doc("One SELECT over the project's models, in DuckDB SQL.") @Default("") String xSqlQuery,
      @Doc(ORIENTATION) @Default("records") String xOrientation,
      @Doc("Rows to skip.") @Default("0") long xOffset,
      @Doc("Rows to return.") @Default("1000") long xLimit) {}

  private final Datasets datasets;
  private final String projectPath;
  private final String base;

  DatasetRoutes(ServedProject project) {
    datasets = project.datasets();
    projectPath = project.path();
    base = ServedProject.API + projectPath;
  }

  /// The path of a route for one dataset.
  static String pathOf(String route, String dataset) {
    return route.replace("{dataset}", dataset.replace('_', '-'));
  }

  List<Route> routes() {
    return List.of(
        Route.at("GET", base, CALLERS)
            .describedAs("Describe the project")
            .handling(NoFields.class, (_, _) -> about()),
        Route.at("GET", base + "/data-catalog", READERS)
            .describedAs("List the datasets and parameters")
            .handling(NoFields.class, (rest, _) -> catalog(rest.call())),
        Route.at("GET POST", base + "/parameters", READERS)
            .describedAs("Get the parameters, or those below a selection")
            .alsoTaking(SELECTIONS)
            .handling(ParametersRequest.class, this::parameters),
        Route.at("GET POST", base + DATASET + "/parameters", READERS)
            .describedAs("Get the dataset's parameters, or those below a selection")
            .alsoTaking(SELECTIONS)
            .handling(ParametersRequest.class, this::parameters),
        Route.at("GET POST", base + DATASET, READERS)
            .describedAs("Get a page of the dataset")
            .alsoTaking(SELECTIONS)
            .handling(ResultRequest.class, this::result),
        Route.at("GET POST", base + "/query-result", ELEVATED)
            .describedAs("Query the models")
            .alsoTaking(SELECTIONS)
            .handling(QueryRequest.class, this::query),
        Route.at("GET POST", base + "/compiled-models/{model}", ELEVATED)
            .describedAs("Get a model's SQL as it would run")
            .alsoTaking(SELECTIONS)
            .handling(
                NoFields.class,
                (rest, _) ->
                    new Reply.Body(datasets.compiled(rest.call(), rest.subject(), rest.extras()))),
        Route.at("POST", base + BUILD, ELEVATED)
            .describedAs("Build the project")
            .handling(NoFields.class, (rest, _) -> build(rest.call())));
  }

  private Reply about() {
    ProjectInfo info = datasets.info();
    ObjectNode about =
        Json.object()
            .put("name", info.name())
            .put("version", "v" + info.majorVersion())
            .put("label", info.label())
            .put("description", info.description())
            .put("elevated_access_level", info.elevatedLevel().label())
            .put("swagger_path", projectPath + DocsPage.PATH)
            .put("redoc_path", projectPath + DocsPage.REDOC_PATH)
            .put("openapi_path", projectPath + OpenApi.PATH)
            .put("squirrels_version", SQUIRRELS_VERSION);
    about.putArray("mcp_server_path").add(projectPath + HttpTransport.PATH).add(HttpTransport.PATH);
    return new Reply.Body(about);
  }

  private Reply catalog(Call call) throws IOException, InterruptedException {
    ObjectNode catalog = Json.MAPPER.valueToTree(datasets.catalog(call));
    for (JsonNode entry : catalog.path("datasets")) {
      String path = pathOf(base + DATASET, entry.path("name").asString());
      ((ObjectNode) entry).put("parameters_path", path + "/parameters").put("result_path", path);
    }
    catalog.putArray("dashboards");
    ObjectNode internals = Json.MAPPER.valueToTree(datasets.internals(call));
    return new Reply.Body(catalog.setAll(internals));
  }

  private Reply parameters(RestCall rest, ParametersRequest request)
      throws IOException, InterruptedException {
    Optional<String> dataset = Optional.of(rest.subject()).filter(name -> !name.isEmpty());
    return new Reply.Body(
        datasets.parameters(rest.call(), dataset, rest.extras(), request.xParentParam()));
  }

  private Reply result(RestCall rest, ResultRequest request)
      throws IOException, InterruptedException {
    Paging paging =
        new Paging(Orientation.named(request.xOrientation()), request.xOffset(), request.xLimit());
    return new Reply.Body(
        datasets.result(rest.call(), rest.subject(), rest.extras(), request.xSqlQuery(), paging));
  }

  private Reply query(RestCall rest, QueryRequest request)
      throws IOException, InterruptedException {
    Paging paging =
        new Paging(Orientation.named(request.xOrientation()), request.xOffset(), request.xLimit());
    return new Reply.Body(datasets.query(rest.call(), request.xSqlQuery(), rest.extras(), paging));
  }

  private Reply build(Call call) throws IOException, InterruptedException {
    datasets.build(call);
    return Reply.DONE;
  }
}
