package dev.weir.catalog;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// One page of a listing. A token holds the last name that was given, so that changes between two
/// requests neither repeat nor skip any of the others.
record Page<T>(List<T> items, Optional<String> nextToken) {
  private static final int USUAL_SIZE = 1000;

  /// A request without `pageToken` gets everything, as the spec has it.
  static <T> Page<T> of(CatalogRequest request, List<T> all, Function<T, String> name) {
    int size = request.parameter("pageSize").map(Page::size).orElse(USUAL_SIZE);
    Optional<String> after = request.parameter("pageToken").map(Page::nameIn);
    if (after.isEmpty()) {
      return new Page<>(all, Optional.empty());
    }
    List<T> rest =
        all.stream()
            .filter(item -> name.apply(item).compareTo(after.get()) > 0)
            .sorted(Comparator.comparing(name))
            .toList();
    if (rest.size() <= size) {
      return new Page<>(rest, Optional.empty());
    }
    byte[] last = name.apply(rest.get(size - 1)).getBytes(StandardCharsets.UTF_8);
    return new Page<>(
        rest.subList(0, size),
        Optional.of(Base64.getUrlEncoder().withoutPadding().encodeToString(last)));
  }

  /// The reply, with the items under `key`. They are written by their components.
  String json(String key) {
    return Json.object()
        .putPOJO(key, items)
        .put("next-page-token", nextToken.orElse(null))
        .toString();
  }

  private static int size(String text) {
    if (!text.matches("[1-9]\\d{0,17}")) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT, "'pageSize' must be a whole number of 1 or more.");
    }
    return Math.clamp(Long.parseLong(text), 1, Integer.MAX_VALUE);
  }

  private static String nameIn(String token) {
    try {
      return new String(Base64.getUrlDecoder().decode(token), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException _) {
      throw Refusal.of(
              CommonCode.INVALID_ARGUMENT, "'pageToken' is not one that this catalog gave.")
          .next("Start again with an empty one.");
    }
  }
}
