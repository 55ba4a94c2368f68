package dev.weir.limits;

import static java.util.stream.Collectors.joining;

import dev.weir.testing.Agent;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Makes inputs of a given size, and gives them to a [SmallWeir].
record Inputs(SmallWeir weir) {
  static final String PING = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}";

  static <T> List<T> each(int count, IntFunction<T> item) {
    return IntStream.range(0, count).mapToObj(item).toList();
  }

  static String joined(int count, String separator, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(joining(separator));
  }

  static String nested(int levels, String opening, String core, String closing) {
    return opening.repeat(levels) + core + closing.repeat(levels);
  }

  static String padded(String text, int length) {
    return text + " ".repeat(length - text.length());
  }

  /// A ping with a value of its own, two levels down.
  String pingWith(String json) throws IOException, InterruptedException {
    return weir.post("/mcp", PING.replace("}", ",\"params\":{\"x\":" + json + "}}"));
  }

  String toCatalog(String route, String body) throws IOException, InterruptedException {
    return weir.post("/iceberg/v1/" + weir.database() + route, body);
  }

  String createNamespace(List<String> levels, Object properties)
      throws IOException, InterruptedException {
    return toCatalog(
        "/namespaces",
        Agent.json("{namespace: %s, properties: %s}", levels, properties).toString());
  }

  /// A model of the table's two columns, with these further fields and these metrics.
  static ObjectNode model(List<String> fields, List<String> metrics) {
    return (ObjectNode)
        Agent.json(
            "{name: 'm', description: 'A model.', ai_context: 'Ask.', datasets: [%s], metrics: %s}",
            dataset(0, fields), formulas("m", metrics));
  }

  static JsonNode dataset(int number, List<String> fields) {
    return Agent.json(
        "{name: %s, source: 'lakehouse.n.t', primary_key: ['k'], fields: %s}",
        "D" + number,
        formulas("f", fields).stream()
            .map(field -> field.set("dimension", Agent.json("{}")))
            .toList());
  }

  private static List<ObjectNode> formulas(String prefix, List<String> expressions) {
    return each(
        expressions.size(),
        index ->
            (ObjectNode)
                Agent.json(
                    "{name: %s, description: 'Unit: x.', expression: %s}",
                    prefix + index, expressions.get(index)));
  }

  /// A model of datasets `D0`, `D1` and so on, with relationships from each to the next, in turn.
  static ObjectNode chain(int datasets, int relationships) {
    ObjectNode model = model(List.of(), List.of("sum(D0.v)"));
    model.putArray("datasets").addAll(each(datasets, index -> dataset(index, List.of("v"))));
    model
        .putArray("relationships")
        .addAll(
            each(
                relationships,
                index ->
                    Agent.json(
                        "{name: %s, from: %s, to: %s, from_columns: ['k'], to_columns: ['k']}",
                        "r" + index, "D" + index % datasets, "D" + (index + 1) % datasets)));
    return model;
  }

  String publish(JsonNode model) throws IOException, InterruptedException {
    return publish(weir.newName(), model);
  }

  private String publish(String name, JsonNode model) throws IOException, InterruptedException {
    return weir.call(
        "publish_semantic_model",
        "{database: %s, namespace: ['n'], name: %s, model: %s}",
        weir.database(),
        name,
        model);
  }

  /// Publishes a model, and asks it a question with these further arguments.
  String ask(JsonNode model, String question, Object... values)
      throws IOException, InterruptedException {
    String name = weir.newName();
    String published = publish(name, model);
    return published.equals(SmallWeir.WORKS)
        ? weir.call(
            "query_semantic_model",
            "{database: '%s', namespace: ['n'], model: '%s', %s}"
                .formatted(weir.database(), name, question),
            values)
        : published;
  }

  String askFor(String metric, String field) throws IOException, InterruptedException {
    return ask(model(List.of(field), List.of(metric)), "metrics: ['m0']");
  }

  /// Publishes a sound model from YAML, which also holds this text under a key of its own. A model
  /// that is found too large has been read.
  String publishYaml(String extra) throws IOException {
    String model = model(List.of("v"), List.of("sum(v)")).toString();
    Path file = weir.write("model.yaml", "semantic_model: [" + model + "]\nextra: " + extra);
    String outcome = weir.command("publish", file, "--database", "limits", "--namespace", "n");
    return outcome.contains("model is larger") ? SmallWeir.WORKS : outcome;
  }

  String load(String ending, byte[] content) throws IOException {
    String name = weir.newName();
    return weir.command(
        "load", weir.write(name + ending, content), "--database", "limits", "--table", "n." + name);
  }

  /// An array of bytes that has metadata alone. It spans a degree.
  String zarr(List<Integer> shape, List<Integer> chunks) throws IOException {
    String name = weir.newName() + ".zarr";
    int rank = shape.size();
    weir.write(
        name + "/zarr.json",
        Agent.json(
                """
                {zarr_format: 3, node_type: 'array', shape: %s, data_type: 'int8', fill_value: 1, dimension_names: %s,
                 chunk_grid: {name: 'regular', configuration: {chunk_shape: %s}}, chunk_key_encoding: {name: 'default'},
                 attributes: {'proj:code': 'EPSG:4326', 'spatial:transform': [%s, 0, 0, 0, %s, 1]}, codecs: ['bytes']}\
                """,
                shape,
                each(
                    rank, index -> index == rank - 1 ? "x" : index == rank - 2 ? "y" : "d" + index),
                chunks,
                1.0 / shape.getLast(),
                -1.0 / shape.get(rank - 2))
            .toString());
    return name;
  }

  String smallZarr() throws IOException {
    return zarr(List.of(2, 2), List.of(2, 2));
  }

  String describe(String uri) throws IOException, InterruptedException {
    return weir.call("describe_dataset", "{uri: %s}", uri);
  }

  /// Pages that each link to the next. Only the very first item has a grid.
  String stac(int pages, int itemsEach, JsonNode further) throws IOException {
    String name = weir.newName();
    JsonNode assets = Agent.json("{a: {href: %s}}", "../" + smallZarr());
    for (int page = 0; page < pages; page++) {
      int first = page * itemsEach;
      weir.write(
          name + "/" + page + ".json",
          Agent.json(
                  "{type: 'FeatureCollection', stac_version: '1.0.0', features: %s, links: %s}",
                  each(
                      itemsEach,
                      index ->
                          Agent.json(
                              "{type: 'Feature', id: %s, properties: {datetime:"
                                  + " '2024-01-01T00:00:00Z', x: %s}, assets: %s}",
                              "i" + (first + index),
                              further,
                              first + index == 0 ? assets : Agent.json("{}"))),
                  Collections.nCopies(
                      page + 1 < pages ? 1 : 0,
                      Agent.json("{rel: 'next', href: %s}", (page + 1) + ".json")))
              .toString());
    }
    return name + "/0.json";
  }

  String summarise(String properties, String type, String coordinates)
      throws IOException, InterruptedException {
    Path polygons =
        weir.write(
            weir.newName() + ".geojson",
            """
            {"type": "Feature", "properties": {%s}, "geometry": {"type": "%s", "coordinates": [%s]}}
            """
                .formatted(properties, type, coordinates));
    return weir.call(
        "zonal_stats",
        "{grid_uri: %s, polygons: %s, metric: 'max', convention: 'centroid'}",
        smallZarr(),
        polygons);
  }
}
