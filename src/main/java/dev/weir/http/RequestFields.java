package dev.weir.http;

import com.google.errorprone.annotations.FormatMethod;
import dev.weir.mcp.McpService;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.util.Fields;
import org.eclipse.jetty.util.UrlEncoded;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Reads what a REST request sends, in its query and in its JSON body or form, as one JSON object.
public final class RequestFields {
  static final int MOST_FORM_BYTES = 16 << 10;

  private RequestFields() {}

  static ObjectNode ofQueryAndBody(HttpServletRequest request) throws IOException {
    ObjectNode fields = ofQuery(Objects.requireNonNullElse(request.getQueryString(), ""));
    ofBody(request)
        .forEachEntry(
            (name, value) -> {
              if (fields.replace(name, value) != null) {
                throw invalid("'%s' is in both the query and the body. Send it once.", name);
              }
            });
    return fields;
  }

  /// URL-encoded or multipart.
  static ObjectNode ofForm(HttpServletRequest request) {
    ObjectNode fields = Json.object();
    try {
      request.getParameterMap().forEach((name, values) -> put(fields, name, List.of(values)));
    } catch (RuntimeException e) {
      if (e instanceof HttpException) {
        throw invalid("The form is malformed, or holds more than %d bytes.", MOST_FORM_BYTES);
      }
      throw e;
    }
    return fields;
  }

  private static ObjectNode ofQuery(String query) {
    Fields decoded = new Fields(true);
    try {
      UrlEncoded.decodeUtf8To(query, 0, query.length(), decoded);
    } catch (IllegalArgumentException _) {
      throw invalid("The query must be percent-encoded UTF-8, in which a percent sign is %%25.");
    }
    ObjectNode fields = Json.object();
    decoded.forEach(field -> put(fields, field.getName(), field.getValues()));
    return fields;
  }

  public static JsonNode ofBody(HttpServletRequest request) throws IOException {
    byte[] body = request.getInputStream().readNBytes(McpService.MOST_MESSAGE_BYTES + 1);
    if (body.length > McpService.MOST_MESSAGE_BYTES) {
      throw Refusal.of(CommonCode.TOO_LARGE, "A request's body may hold 2 MiB at most.");
    }
    JsonNode json;
    try {
      json = Json.MAPPER.readTree(body);
    } catch (JacksonException e) {
      throw invalid("The body is not JSON: %s.", e.getOriginalMessage());
    }
    if (json.isMissingNode() || json.isObject()) {
      return json;
    }
    throw invalid("The body must be a JSON object, such as {\"name\": \"value\"}.");
  }

  private static void put(ObjectNode fields, String name, List<String> values) {
    if (values.size() == 1) {
      fields.put(name, values.getFirst());
    } else {
      values.forEach(fields.putArray(name)::add);
    }
  }

  @FormatMethod
  private static Refusal invalid(String format, Object... arguments) {
    return Refusal.of(CommonCode.INVALID_ARGUMENT, format, arguments);
  }
}
