package dev.weir.http;

import com.google.common.base.Splitter;
import dev.weir.tool.RequestType;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// A REST route, as it is both served and documented.
///
/// @param path may have one segment like `{name}`, which matches any
/// @param schema of the fields that it takes, apart from its extras
record Route(
    List<String> methods,
    String path,
    String summary,
    Audience audience,
    Extras extras,
    ObjectNode schema,
    Handler<JsonNode> handler) {
  private static final Splitter SEGMENTS = Splitter.on('/');

  /// Who may use a route.
  enum Audience {
    /// Credentials are not judged, so stale ones stand in nobody's way.
    ANYONE,
    /// Guests and users.
    CALLERS,
    /// Those whom the project admits, as it judges itself.
    READERS,
    /// Those whom the project deems elevated, as it judges itself.
    ELEVATED,
    USERS,
    PLATFORM_ADMINS
  }

  /// Fields whose names the project decides.
  enum Extras {
    NONE,
    SELECTIONS,
    USER_FIELDS
  }

  @FunctionalInterface
  interface Handler<R> {
    Reply handle(RestCall call, R request) throws IOException, InterruptedException;
  }

  record NoFields() {}

  /// `methods` are separated by spaces.
  static Declaration at(String methods, String path, Audience audience) {
    return new Declaration(Splitter.on(' ').splitToList(methods), path, "", audience, Extras.NONE);
  }

  /// The subject, if the request's path is this route's. It is empty text if the route has none.
  Optional<String> match(String requested) {
    int open = path.indexOf('{');
    if (open < 0) {
      return Optional.of("").filter(_ -> requested.equals(path));
    }
    String after = path.substring(path.indexOf('}') + 1);
    int end = requested.length() - after.length();
    return end > open && requested.regionMatches(0, path, 0, open) && requested.endsWith(after)
        ? Optional.of(requested.substring(open, end)).filter(subject -> !subject.contains("/"))
        : Optional.empty();
  }

  Optional<String> variable() {
    return SEGMENTS
        .splitToStream(path)
        .filter(segment -> segment.startsWith("{"))
        .map(segment -> segment.substring(1, segment.length() - 1))
        .findFirst();
  }

  /// A route that still lacks its handler.
  record Declaration(
      List<String> methods, String path, String summary, Audience audience, Extras extras) {
    Declaration describedAs(String text) {
      return new Declaration(methods, path, text, audience, extras);
    }

    Declaration alsoTaking(Extras kind) {
      return new Declaration(methods, path, summary, audience, kind);
    }

    <R extends Record> Route handling(Class<R> request, Handler<R> handler) {
      RequestType<R> type = new RequestType<>(request);
      return new Route(
          methods,
          path,
          summary,
          audience,
          extras,
          type.schema(),
          (call, fields) -> handler.handle(call, type.decode(fields)));
    }
  }
}
