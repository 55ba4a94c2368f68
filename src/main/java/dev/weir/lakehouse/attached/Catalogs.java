package dev.weir.lakehouse.attached;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.config.Settings;
import dev.weir.lakehouse.storage.StorageSettings;
import dev.weir.lakehouse.storage.Storages;
import dev.weir.tool.Caller;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.rest.responses.ConfigResponseParser;

/// What all calls share of attached catalogs: connections, tokens and each catalog's configuration.
public final class Catalogs {
  private static final Duration CONFIGURATION_LIFE = Duration.ofMinutes(5);
  private static final int MOST_CONFIGURATIONS = 10_000;

  private record Asked(Attachment attachment, String audience) {}

  private final Storages storages;
  private final Http http;
  private final Tokens tokens;
  private final Cache<Asked, Map<String, String>> configurations =
      Caffeine.newBuilder()
          .maximumSize(MOST_CONFIGURATIONS)
          .expireAfterWrite(CONFIGURATION_LIFE)
          .build();

  public Catalogs(Settings settings, Storages storages) {
    this.storages = storages;
    http = new Http(settings.get(StorageSettings.TIMEOUT));
    tokens = new Tokens(http);
  }

  /// Makes no request yet.
  public OutsideCatalog open(String databaseId, Attachment attachment, Caller caller) {
    String audience = attachment.appliesUsersGrants() ? caller.id() : "all";
    return new OutsideCatalog(
        attachment,
        (path, request) -> send(attachment, caller, path, request),
        () -> configuration(new Asked(attachment, audience), caller),
        storages,
        // A caller's id may hold anything that an issuer calls a subject.
        storages.copiesOf(databaseId).resolve(Http.escape(audience)));
  }

  /// A token that is refused may have been revoked early, so a new one is tried once.
  private Http.Reply send(
      Attachment attachment, Caller caller, String path, HttpRequest.Builder request) {
    request.uri(URI.create(attachment.uri() + "/v1/" + path));
    attachment.headers().forEach(request::setHeader);
    Supplier<Http.Reply> attempt =
        () -> {
          tokens
              .get(attachment, caller)
              .ifPresent(token -> request.setHeader("Authorization", "Bearer " + token));
          return http.send(request.copy());
        };
    Http.Reply reply = attempt.get();
    if (reply.status() == 401 || reply.status() == 419) {
      tokens.forget(attachment, caller);
      return attempt.get();
    }
    return reply;
  }

  /// The catalog's defaults with its overrides.
  private Map<String, String> configuration(Asked asked, Caller caller) {
    Map<String, String> known = configurations.getIfPresent(asked);
    if (known == null) {
      String query =
          asked.attachment.warehouse().map(name -> "?warehouse=" + Http.escape(name)).orElse("");
      known =
          send(asked.attachment, caller, "config" + query, HttpRequest.newBuilder())
              .read(json -> ConfigResponseParser.fromJson(json).merge(Map.of()));
      configurations.put(asked, known);
    }
    return known;
  }
}
