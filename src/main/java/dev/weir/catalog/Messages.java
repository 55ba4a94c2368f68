package dev.weir.catalog;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.google.common.base.Throwables;
import dev.weir.lakehouse.CatalogCode;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.apache.iceberg.exceptions.UnprocessableEntityException;
import org.apache.iceberg.rest.RESTRequest;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.RESTSerializers;

/// The protocol's JSON, read and written by Iceberg's own classes.
final class Messages {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
          .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  static {
    RESTSerializers.registerAll(MAPPER);
  }

  private Messages() {}

  static <T extends RESTRequest> T read(byte[] body, Class<T> type) {
    try {
      T request = Objects.requireNonNull(MAPPER.readValue(body, type), "it is null");
      request.validate();
      return request;
    } catch (UnprocessableEntityException e) {
      throw Refusal.of(CatalogCode.CONTRADICTORY_PROPERTIES, "%s.", e.getMessage());
    } catch (IOException | RuntimeException e) {
      Throwable cause = Throwables.getRootCause(e);
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT,
          "The body is not a valid %s: %s",
          type.getSimpleName(),
          cause instanceof JsonProcessingException json
              ? json.getOriginalMessage()
              : cause.getMessage());
    }
  }

  static String write(RESTResponse response) {
    try {
      return MAPPER.writeValueAsString(response);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
