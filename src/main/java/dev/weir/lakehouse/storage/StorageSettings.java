package dev.weir.lakehouse.storage;

import dev.weir.access.S3Settings;
import dev.weir.config.Setting;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// Where new databases go, and how S3 is used.
public final class StorageSettings {
  /// Alone, it asks for a bucket for each database.
  static final String S3 = "s3://";

  static final Setting<Optional<String>> NEW_DATABASES =
      Setting.optional(
          "storage",
          "Where new databases go: s3://BUCKET/PREFIX, or s3:// for a bucket each. Default: the"
              + " workspace.",
          StorageSettings::parent);
  static final Setting<Long> CACHE =
      Setting.bytes("storage_cache", "Disk for copies of the data files that are on S3.", "10GB");
  public static final Setting<Duration> TIMEOUT =
      Setting.of(
          "storage_timeout_seconds",
          "How long to wait for an answer from S3, or from an attached catalog.",
          "10",
          Setting.integer("", "", 0, 1, 3600).parser().andThen(Duration::ofSeconds));
  static final Setting<Optional<String>> ROLE =
      Setting.optional(
          "s3_client_role",
          "The ARN of the role from which clients get short-lived S3 credentials.",
          Function.identity());
  static final Setting<Integer> LIFETIME =
      Setting.integer(
          "s3_client_seconds", "How long a client's S3 credentials last.", 900, 900, 43_200);
  static final Setting<Optional<URI>> CLIENT_ENDPOINT =
      Setting.optional(
          "s3_client_endpoint",
          "Where clients find S3, if not at s3_endpoint.",
          S3Settings::server);
  static final Setting<Optional<URI>> STS_ENDPOINT =
      Setting.optional(
              "sts_endpoint",
              "The server that issues those credentials, if not s3_endpoint.",
              S3Settings::server)
          .alsoFrom("AWS_ENDPOINT_URL_STS");

  public static final List<Setting<?>> ALL =
      List.of(NEW_DATABASES, CACHE, TIMEOUT, ROLE, LIFETIME, CLIENT_ENDPOINT, STS_ENDPOINT);

  private StorageSettings() {}

  /// What stands before a new database's id.
  private static String parent(String text) {
    return text.equals(S3)
        ? S3
        : S3Location.parse(text)
                .filter(SessionPolicy::canName)
                .orElseThrow(
                    () ->
                        new IllegalArgumentException(
                            "s3://BUCKET, s3://BUCKET/PREFIX or s3://, with no * ? $ or bracket"))
            + "/";
  }
}
