package dev.weir.grids.stac;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static java.util.stream.Collectors.joining;

import dev.weir.grids.Bbox;
import dev.weir.grids.GridRequest;
import dev.weir.grids.TimeUnits;
import dev.weir.grids.io.JsonFiles;
import dev.weir.grids.io.Parallel;
import dev.weir.grids.io.Remotes;
import dev.weir.grids.io.Resource;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Gathers the items of a STAC document or search, over all its pages and links.
final class Catalogue {
  private static final int MOST_ITEMS = 10_000;
  private static final int MOST_DOCUMENTS = 1000;
  private static final int LARGEST_SEARCH = 1000;
  private static final int PAGE_SIZE = 100;

  private record Page(Resource file, JsonNode json) {}

  private final List<Item> items = new ArrayList<>();
  private final Set<String> seen = new HashSet<>();
  private final Deque<Page> pending = new ArrayDeque<>();
  private final JsonFiles files = new JsonFiles();
  private int documents;

  JsonNode read(Resource file) throws IOException, InterruptedException {
    return files.read(file).orElseThrow(file::notFound);
  }

  List<Item> items(Resource file, JsonNode first) throws IOException, InterruptedException {
    seen.add(file.name());
    pending.add(new Page(file, first));
    while (!pending.isEmpty()) {
      take(pending.remove());
    }
    return items;
  }

  /// The first page of an API's answer for the request's area and time.
  static Resource search(Resource api, GridRequest request) {
    Bbox box =
        request
            .searchArea()
            .map(Bbox::onGlobe)
            .orElseThrow(
                () ->
                    Refusal.of(
                        INVALID_ARGUMENT, "%s is a STAC API, so bbox is required.", api.name()));
    double south = box.latMin();
    double north = box.latMax();
    if (box.width() * (north - south) > LARGEST_SEARCH) {
      throw Refusal.of(
              INVALID_ARGUMENT,
              "A STAC API is searched over at most %d square degrees, and this bbox has %.0f.",
              LARGEST_SEARCH,
              box.width() * (north - south))
          .next("Ask for a smaller area.");
    }
    boolean isWorldWide = box.width() >= 360;
    String edges =
        Stream.of(
                isWorldWide ? -180 : Math.IEEEremainder(box.lonMin(), 360),
                south,
                isWorldWide ? 180 : Math.IEEEremainder(box.lonMax(), 360),
                north)
            .map(edge -> BigDecimal.valueOf(edge).toPlainString())
            .collect(joining(","));
    Resource endpoint = api.name().matches(".*/collections/[^/]+") ? api.child("items") : api;
    Map<String, String> query = new LinkedHashMap<>(endpoint.query());
    query.put("bbox", edges);
    query.putIfAbsent("limit", Integer.toString(PAGE_SIZE));
    request
        .time()
        .ifPresent(
            window ->
                query.putIfAbsent("datetime", bound(window.min()) + "/" + bound(window.max())));
    return endpoint.sibling(
        query.entrySet().stream()
            .map(each -> each.getKey() + "=" + each.getValue())
            .collect(joining("&", "?", "")));
  }

  private static String bound(Optional<String> time) {
    return time.map(text -> TimeUnits.EPOCH_SECONDS.parseArgument(text).toString()).orElse("..");
  }

  private void take(Page page) throws IOException, InterruptedException {
    JsonNode json = page.json();
    switch (json.path("type").asString("")) {
      case "Feature" -> add(page.file(), json);
      case "FeatureCollection" -> {
        json.path("features").forEach(feature -> add(page.file(), feature));
        count(page);
        Optional<JsonNode> next = links(json, "next").findFirst();
        if (next.isPresent()) {
          pending.add(next(page.file(), next.get()));
        }
      }
      case "Collection", "Catalog" -> {
        count(page);
        List<Resource> linked =
            Stream.concat(links(json, "item"), links(json, "child"))
                .map(link -> page.file().sibling(link.path("href").asString("")))
                .filter(file -> seen.add(file.name()))
                .toList();
        requireFew(page.file(), items.size() + pending.size() + linked.size());
        pending.addAll(Parallel.map(linked, file -> new Page(file, read(file))));
      }
      default -> throw Stac.notStac(page.file());
    }
  }

  private Page next(Resource from, JsonNode link) throws IOException, InterruptedException {
    // Without the header that holds its token, a server would give the first page again.
    if (link.path("headers").propertyNames().stream()
        .anyMatch(name -> !name.matches("(?i)accept|content-type"))) {
      throw Refusal.of(
          CommonCode.UNSUPPORTED, "%s pages by headers, which is not supported.", from.name());
    }
    Resource file = from.sibling(link.path("href").asString(""));
    if (!link.path("method").asString("").equalsIgnoreCase("POST")) {
      return new Page(file, read(file));
    }
    // The first page was asked for by GET, so there is no body into which this one could merge.
    if (link.path("merge").asBoolean(false)) {
      throw Refusal.of(
          CommonCode.UNSUPPORTED,
          "%s pages by merging POST bodies, which is not supported.",
          from.name());
    }
    return new Page(
        file,
        files.parse(file, Remotes.post(file, link.path("body").toString(), JsonFiles.LARGEST)));
  }

  /// Pages overlap when the catalogue grows during a search.
  private void add(Resource holder, JsonNode item) {
    if (!item.path("assets").isObject()) {
      throw Stac.notStac(holder);
    }
    if (seen.add(
            item.path("collection") + " " + item.path("id") + " " + item.at("/properties/datetime"))
        || !item.has("id")) {
      items.add(new Item(holder, item));
      requireFew(holder, items.size());
    }
  }

  private void count(Page page) {
    if (++documents > MOST_DOCUMENTS) {
      throw Refusal.of(
              CommonCode.TOO_LARGE,
              "'%s' goes on for more than %d pages or catalogues.",
              page.file().name(),
              MOST_DOCUMENTS)
          .next("Narrow bbox or time.");
    }
  }

  private static void requireFew(Resource file, int count) {
    if (count > MOST_ITEMS) {
      throw Refusal.of(
              CommonCode.TOO_LARGE, "'%s' leads to more than %,d items.", file.name(), MOST_ITEMS)
          .next("Narrow bbox or time, or name a smaller collection.");
    }
  }

  private static Stream<JsonNode> links(JsonNode document, String relation) {
    return document
        .path("links")
        .valueStream()
        .filter(link -> link.path("rel").asString("").equals(relation));
  }
}
