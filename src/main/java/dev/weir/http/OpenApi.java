package dev.weir.http;

import dev.weir.datasets.Catalog;
import dev.weir.datasets.Datasets;
import dev.weir.datasets.parameters.Input;
import dev.weir.datasets.project.DatasetCode;
import dev.weir.datasets.project.ProjectInfo;
import dev.weir.datasets.project.UserFields;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Describes the routes that a caller may use, in OpenAPI 3.1, with one for each dataset in that
/// caller's scope.
final class OpenApi {
  static final String PATH = "/openapi.json";

  private static final String COMPONENTS =
      """
      {"securitySchemes": {
        "apiKey": {"type": "apiKey", "in": "header", "name": "x-api-key"},
        "bearer": {"type": "http", "scheme": "bearer"}},
       "responses": {
        "Answer": {"description": "The answer.", "content": {"application/json": {"schema": {}}}},
        "Refusal": {"description": "What was wrong, and what would work.", "content": {"application/json": {"schema": {
          "type": "object", "required": ["error", "error_description"],
          "properties": {"error": {"type": "string"}, "error_description": {"type": "string"}}}}}}}}
      """;

  private final ServedProject project;
  private final Datasets datasets;
  private final List<Route> routes;

  OpenApi(ServedProject project, List<Route> routes) {
    this.project = project;
    this.routes = routes;
    datasets = project.datasets();
  }

  Route route() {
    return Route.at("GET", project.path() + PATH, Route.Audience.CALLERS)
        .handling(Route.NoFields.class, (rest, _) -> new Reply.Body(document(rest.call())));
  }

  private ObjectNode document(Call call) throws IOException, InterruptedException {
    ProjectInfo info = datasets.info();
    ObjectNode document = Json.object().put("openapi", "3.1.0");
    document
        .putObject("info")
        .put("title", info.label())
        .put("description", info.description())
        .put("version", "v" + info.majorVersion());
    document.set("security", Json.MAPPER.readTree("[{\"apiKey\": []}, {\"bearer\": []}, {}]"));
    ObjectNode paths = document.putObject("paths");
    boolean isReader = mayUse(call, Route.Audience.READERS);
    List<Input> inputs = isReader ? datasets.inputs(call) : List.of();
    Optional<Catalog> catalog = isReader ? catalog(call) : Optional.empty();
    for (Route route : routes) {
      if (!mayUse(call, route.audience())) {
        continue;
      }
      if (catalog.isPresent() && route.path().contains(DatasetRoutes.DATASET)) {
        for (Catalog.Entry dataset : catalog.get().datasets()) {
          List<Input> own =
              inputs.stream().filter(input -> dataset.parameters().contains(input.name())).toList();
          describe(
              paths.withObjectProperty(DatasetRoutes.pathOf(route.path(), dataset.name())),
              route,
              dataset.label(),
              own);
        }
      } else {
        ObjectNode item = paths.withObjectProperty(route.path());
        route
            .variable()
            .ifPresent(
                name ->
                    item.putArray("parameters")
                        .add(parameter("path", name, type("string")).put("required", true)));
        describe(item, route, tag(route), inputs);
      }
    }
    return document.set("components", Json.MAPPER.readTree(COMPONENTS));
  }

  /// Empty while parameters wait for the first build, for which this document has the route.
  private Optional<Catalog> catalog(Call call) throws IOException, InterruptedException {
    try {
      return Optional.of(datasets.catalog(call));
    } catch (Refusal refusal) {
      if (refusal.code() == DatasetCode.DEPENDENT_DATA_MODEL_NOT_FOUND) {
        return Optional.empty();
      }
      throw refusal;
    }
  }

  private boolean mayUse(Call call, Route.Audience audience) {
    boolean isUser = !call.caller().equals(Caller.GUEST);
    return switch (audience) {
      case ANYONE, CALLERS -> true;
      case READERS -> isUser || project.admitsGuests();
      case ELEVATED -> mayUse(call, Route.Audience.READERS) && datasets.isElevated(call);
      case USERS -> isUser;
      case PLATFORM_ADMINS -> project.accounts().rights().isPlatformAdmin(call.caller());
    };
  }

  private static String tag(Route route) {
    return switch (route.audience()) {
      case CALLERS, READERS -> "Project";
      case ELEVATED -> "Models";
      case ANYONE, USERS -> "Signing in";
      case PLATFORM_ADMINS -> "Users";
    };
  }

  private void describe(ObjectNode pathItem, Route route, String tag, List<Input> inputs) {
    ObjectNode schema = route.schema().deepCopy();
    ObjectNode fields = schema.withObjectProperty("properties");
    switch (route.extras()) {
      case NONE -> {}
      case SELECTIONS -> inputs.forEach(input -> fields.set(input.name(), schema(input)));
      case USER_FIELDS ->
          datasets.userFields().fields().forEach(field -> fields.set(field.name(), schema(field)));
    }
    for (String method : route.methods()) {
      ObjectNode operation =
          pathItem.putObject(method.toLowerCase(Locale.ROOT)).put("summary", route.summary());
      operation.putArray("tags").add(tag);
      if (method.equals("GET")) {
        fields.forEachEntry(
            (name, field) ->
                operation.withArrayProperty("parameters").add(parameter("query", name, field)));
      } else if (!fields.isEmpty()) {
        String mediaType =
            route.path().equals(AccountRoutes.LOG_IN)
                ? "application/x-www-form-urlencoded"
                : "application/json";
        ObjectNode body =
            operation
                .putObject("requestBody")
                .putObject("content")
                .putObject(mediaType)
                .set("schema", schema);
        if (route.extras() == Route.Extras.SELECTIONS) {
          // Swagger UI would make up selections, which would be refused.
          body.putObject("example");
        }
      }
      ObjectNode responses = operation.putObject("responses");
      if (method.equals("DELETE")) {
        responses.putObject("204").put("description", "Removed.");
      } else {
        responses.putObject("200").put("$ref", "#/components/responses/Answer");
      }
      responses.putObject("default").put("$ref", "#/components/responses/Refusal");
    }
  }

  private static ObjectNode parameter(String place, String name, JsonNode schema) {
    return Json.object()
        .put("in", place)
        .put("name", name)
        .put("description", schema.path("description").asString(""))
        .set("schema", schema);
  }

  private static ObjectNode schema(Input input) {
    ObjectNode schema =
        switch (input.kind()) {
          case SINGLE_SELECT, TEXT -> type("string");
          case MULTI_SELECT -> listOf(type("string"));
          case DATE -> type("string").put("format", "date");
          case DATE_RANGE ->
              listOf(type("string").put("format", "date")).put("minItems", 2).put("maxItems", 2);
          case NUMBER -> type("number");
          case NUMBER_RANGE -> listOf(type("number")).put("minItems", 2).put("maxItems", 2);
        };
    return schema.put(
        "description", input.description().isEmpty() ? input.label() : input.description());
  }

  private static ObjectNode schema(UserFields.Field field) {
    boolean isList = field.type() == UserFields.Type.LIST;
    ObjectNode value = type(isList ? "string" : field.type().label());
    if (!field.choices().isEmpty()) {
      value.putArray("enum").addAll(field.choices());
    }
    return (isList ? listOf(value) : value).put("description", field.description());
  }

  private static ObjectNode type(String name) {
    return Json.object().put("type", name);
  }

  private static ObjectNode listOf(ObjectNode items) {
    return type("array").set("items", items);
  }
}
