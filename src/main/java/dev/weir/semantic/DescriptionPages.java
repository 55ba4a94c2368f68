package dev.weir.semantic;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Cuts a summary that would crowd an agent's context into pages. Metrics come first, then fields
/// with their entries in `queryable`. All else is on every page.
final class DescriptionPages {
  private static final int PAGE_BYTES = 40_000;

  /// Where the rest is itself about that large, pages are larger rather than countless.
  private static final int LEAST_ROOM = 10_000;

  private static final int PAGE_NOTE_BYTES = 200;

  private DescriptionPages() {}

  static Description page(Description whole, int number) {
    int room =
        Math.max(PAGE_BYTES - PAGE_NOTE_BYTES - bytes(only(whole, Set.of(), null)), LEAST_ROOM);
    List<Set<String>> pages = new ArrayList<>(List.of(new HashSet<>()));
    int used = 0;
    for (Map.Entry<String, Integer> item : sizes(whole).entrySet()) {
      if (used > 0 && used + item.getValue() > room) {
        pages.add(new HashSet<>());
        used = 0;
      }
      pages.getLast().add(item.getKey());
      used += item.getValue();
    }
    if (number > pages.size()) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT,
          "There is no page %d: this description has %d.",
          number,
          pages.size());
    }
    String next =
        number < pages.size()
            ? "Ask for page %d, or narrow with search or dataset.".formatted(number + 1)
            : "This is the last page.";
    return pages.size() == 1
        ? whole
        : only(whole, pages.get(number - 1), new Description.Page(number, pages.size(), next));
  }

  /// By a metric's name, or a field's with its dataset.
  private static Map<String, Integer> sizes(Description whole) {
    Map<String, Integer> sizes = new LinkedHashMap<>();
    Description.ModelPart model = whole.models().getFirst();
    model
        .metrics()
        .forEach(
            metric ->
                sizes.put(
                    metric.name(),
                    bytes(metric)
                        + bytes(metric.name())
                        + bytes(whole.queryable().metrics().get(metric.name()))));
    model
        .datasets()
        .forEach(
            dataset ->
                dataset
                    .fields()
                    .forEach(
                        field -> sizes.put(dataset.name() + "." + field.name(), bytes(field))));
    whole
        .queryable()
        .dimensions()
        .values()
        .forEach(
            reaches ->
                reaches.forEach(reach -> sizes.merge(reach.field(), bytes(reach), Integer::sum)));
    return sizes;
  }

  private static Description only(
      Description whole, Set<String> kept, Description.@Nullable Page page) {
    Description.ModelPart model = whole.models().getFirst();
    List<Description.DatasetPart> datasets =
        model.datasets().stream()
            .map(
                each ->
                    new Description.DatasetPart(
                        each.name(),
                        each.description(),
                        each.source(),
                        each.table(),
                        each.primaryKey(),
                        each.fields().stream()
                            .filter(field -> kept.contains(each.name() + "." + field.name()))
                            .toList()))
            .toList();
    Map<String, Optional<String>> homes = new LinkedHashMap<>(whole.queryable().metrics());
    homes.keySet().retainAll(kept);
    Map<String, List<Description.Reach>> dimensions =
        new LinkedHashMap<>(whole.queryable().dimensions());
    dimensions.replaceAll(
        (_, reaches) -> reaches.stream().filter(reach -> kept.contains(reach.field())).toList());
    return new Description(
        whole.name(),
        whole.namespace(),
        whole.specVersion(),
        whole.entityVersion(),
        List.of(
            new Description.ModelPart(
                model.name(),
                model.description(),
                model.aiContext(),
                model.timeZone(),
                model.questions(),
                datasets,
                model.relationships(),
                model.metrics().stream().filter(metric -> kept.contains(metric.name())).toList())),
        new Description.Queryable(homes, dimensions, whole.queryable().problems()),
        whole.matched(),
        page,
        whole.definition());
  }

  /// With the comma that follows it.
  private static int bytes(@Nullable Object part) {
    return Json.MAPPER.writeValueAsBytes(part).length + 1;
  }
}
