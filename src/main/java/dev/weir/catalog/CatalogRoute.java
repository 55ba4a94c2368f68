package dev.weir.catalog;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/// One operation of the protocol.
public final class CatalogRoute {
  /// What the caller must be allowed in the database.
  enum Need {
    /// Any role, or a share that holds the object.
    READ,
    /// As for reading, but not an outside party.
    LIST,
    WRITE
  }

  private final String method;
  private final String path;
  private final List<String> template;
  private final Need need;
  private final Function<CatalogCall, Optional<String>> handler;

  private CatalogRoute(
      String method, String path, Need need, Function<CatalogCall, Optional<String>> handler) {
    this.method = method;
    this.path = path;
    this.need = need;
    this.handler = handler;
    template = segments(path);
  }

  /// For an operation that always has something to say.
  static CatalogRoute answering(
      String method, String path, Need need, Function<CatalogCall, String> handler) {
    return new CatalogRoute(method, path, need, call -> Optional.of(handler.apply(call)));
  }

  /// For an operation that answers 204.
  static CatalogRoute silent(String method, String path, Need need, Consumer<CatalogCall> handler) {
    return new CatalogRoute(
        method,
        path,
        need,
        call -> {
          handler.accept(call);
          return Optional.empty();
        });
  }

  public String method() {
    return method;
  }

  /// The spec's template, which stands under [IcebergApi#PATH].
  public String path() {
    return path;
  }

  Need need() {
    return need;
  }

  /// Returns the reply's JSON, or nothing for a 204.
  Optional<String> handle(CatalogCall call) {
    return handler.apply(call);
  }

  /// As the configuration lists it, and the audit trail names it.
  public String endpoint() {
    return method + " " + path;
  }

  /// The values of the template's variables, still encoded. Empty if the path is another.
  Optional<Map<String, String>> match(List<String> segments) {
    if (template.size() != segments.size()) {
      return Optional.empty();
    }
    Map<String, String> values = new LinkedHashMap<>();
    for (int index = 0; index < template.size(); index++) {
      String expected = template.get(index);
      if (expected.startsWith("{")) {
        values.put(expected.substring(1, expected.length() - 1), segments.get(index));
      } else if (!expected.equals(segments.get(index))) {
        return Optional.empty();
      }
    }
    return Optional.of(values);
  }

  static List<String> segments(String path) {
    return List.of(path.split("/", -1));
  }
}
