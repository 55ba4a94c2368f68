package dev.weir.catalog;

import com.google.common.collect.ImmutableListMultimap;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.Optional;

/// The fields of a query or a form.
record Fields(ImmutableListMultimap<String, String> values) {
  static Fields parse(String encoded) {
    ImmutableListMultimap.Builder<String, String> values = ImmutableListMultimap.builder();
    for (String field : encoded.split("&", -1)) {
      String[] parts = field.split("=", 2);
      values.put(
          CatalogRequest.decode(parts[0]),
          parts.length == 2 ? CatalogRequest.decode(parts[1]) : "");
    }
    return new Fields(values.build());
  }

  /// Refuses a field that was sent twice, as either value could be the one that was meant.
  Optional<String> get(String name) {
    List<String> sent = values.get(name);
    if (sent.size() > 1) {
      throw Refusal.of(CommonCode.INVALID_ARGUMENT, "Send '%s' only once.", name);
    }
    return sent.stream().findFirst();
  }

  /// To OAuth, a field without a value was not sent.
  Optional<String> filledIn(String name) {
    return get(name).filter(value -> !value.isEmpty());
  }
}
