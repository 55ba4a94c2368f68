package dev.weir.datasets;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.weir.datasets.models.Models;
import dev.weir.datasets.project.Configurable;
import dev.weir.datasets.project.Manifest;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// How a project is put together, which only elevated callers see.
public record Internals(
    List<Link> connections,
    List<Model> models,
    List<Edge> lineage,
    List<Configurable> configurables) {
  static final Internals HIDDEN = new Internals(List.of(), List.of(), List.of(), List.of());

  /// A connection, without its URI.
  public record Link(String name, String label) {}

  public record Model(
      String name,
      @JsonProperty("model_type") String modelType,
      JsonNode config,
      @JsonProperty("is_queryable") boolean isQueryable) {}

  public record Edge(String type, Node source, Node target) {}

  /// An end of an edge, whose type is `model` or `dataset`.
  public record Node(String name, String type) {}

  static Internals of(Manifest manifest, Models models) {
    Stream<Edge> amongModels =
        models.lineage().stream()
            .map(
                each ->
                    new Edge(
                        each.type(),
                        new Node(each.source(), "model"),
                        new Node(each.target(), "model")));
    Stream<Edge> toDatasets =
        manifest.datasets().values().stream()
            .map(
                each ->
                    new Edge(
                        "runtime",
                        new Node(each.model(), "model"),
                        new Node(each.name(), "dataset")));
    return new Internals(
        manifest.connections().stream().map(each -> new Link(each.name(), each.label())).toList(),
        models.all().stream()
            .map(
                each ->
                    new Model(each.name(), each.kind().label(), each.config(), each.isQueryable()))
            .toList(),
        Stream.concat(amongModels, toDatasets).toList(),
        List.copyOf(manifest.configurables().values()));
  }
}
