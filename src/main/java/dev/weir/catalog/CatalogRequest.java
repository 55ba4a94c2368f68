package dev.weir.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.lakehouse.Namespace;
import dev.weir.lakehouse.TableName;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTRequest;
import org.jspecify.annotations.Nullable;

/// What one request names: in its path, its query and its body.
final class CatalogRequest {
  static final int MOST_BODY_BYTES = 8 << 20;

  static final String SEPARATOR = "\u001f";

  private final HttpServletRequest http;
  private final Map<String, String> path;
  private final Map<String, String> objects = Collections.synchronizedMap(new LinkedHashMap<>());

  /// `path` holds the route's variables, as they were sent.
  CatalogRequest(HttpServletRequest http, Map<String, String> path) {
    this.http = http;
    this.path = path;
  }

  /// The database's id. The configuration has it as a parameter, as it tells clients their prefix.
  String database() {
    String id =
        path.containsKey("prefix")
            ? segment("prefix")
            : parameter("warehouse")
                .orElseThrow(
                    () ->
                        Refusal.of(CommonCode.INVALID_ARGUMENT, "No warehouse was named.")
                            .next("Set the client's 'warehouse' to a database's id (db-…)."));
    note("database", id);
    return id;
  }

  Namespace namespace() {
    return namespace(segment("namespace"));
  }

  /// The table, view or model that the path's variable of this name stands for.
  TableName name(String variable) {
    return new TableName(namespace(), segment(variable));
  }

  /// Something that the body names in the path's namespace.
  TableName name(String kind, String name) {
    TableName named = new TableName(namespace(), name);
    note(kind, name);
    return named;
  }

  /// Something that the body names. `role` is for the audit trail.
  TableName name(String role, @Nullable TableIdentifier identifier) {
    if (identifier == null) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT, "Each change of a transaction needs an 'identifier'.");
    }
    TableName name =
        new TableName(new Namespace(List.of(identifier.namespace().levels())), identifier.name());
    objects.merge(role, name.dotted(), (earlier, later) -> earlier + ", " + later);
    return name;
  }

  static Namespace namespace(String joined) {
    return joined.isEmpty() ? Namespace.ROOT : new Namespace(List.of(joined.split(SEPARATOR, -1)));
  }

  Optional<String> parameter(String name) {
    return Fields.parse(Objects.requireNonNullElse(http.getQueryString(), "")).get(name);
  }

  Optional<String> header(String name) {
    return Optional.ofNullable(http.getHeader(name));
  }

  <T extends RESTRequest> T body(Class<T> type) {
    return Messages.read(body(MOST_BODY_BYTES), type);
  }

  byte[] body(int mostBytes) {
    try {
      if (http.getContentLengthLong() <= mostBytes) {
        byte[] body = http.getInputStream().readNBytes(mostBytes + 1);
        if (body.length <= mostBytes) {
          return body;
        }
      }
    } catch (IOException _) {
      throw Refusal.of(CommonCode.INVALID_ARGUMENT, "The body did not arrive whole.");
    }
    throw Refusal.of(CommonCode.TOO_LARGE, "The body may have %d bytes at most.", mostBytes);
  }

  /// Notes what the path names, before the request can be refused.
  void notePath() {
    path.keySet().stream()
        .filter(variable -> !variable.equals("prefix"))
        .forEach(variable -> note(variable, segment(variable).replace(SEPARATOR, ".")));
  }

  void note(String kind, String name) {
    objects.put(kind, name);
  }

  /// All that the request was found to name.
  Map<String, String> objects() {
    synchronized (objects) {
      return new LinkedHashMap<>(objects);
    }
  }

  /// In paths too, a plus is a space: older Java clients write one so, and all clients encode a
  /// true plus.
  static String decode(String encoded) {
    try {
      return URLDecoder.decode(encoded, UTF_8);
    } catch (IllegalArgumentException _) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT, "The request has a '%%' without two hex digits after it.");
    }
  }

  private String segment(String variable) {
    return decode(requireNonNull(path.get(variable)));
  }
}
