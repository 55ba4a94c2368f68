package dev.weir.access;

import dev.weir.config.Setting;
import java.net.URI;
import java.util.Optional;

/// Which server `s3://` addresses mean. Reading this loads nothing of the AWS SDK.
public final class S3Settings {
  public static final Setting<Optional<URI>> ENDPOINT =
      Setting.optional(
              "s3_endpoint",
              "The server for s3:// addresses, if it is not AWS.",
              S3Settings::server)
          .alsoFrom("AWS_ENDPOINT_URL_S3")
          .alsoFrom("AWS_ENDPOINT_URL");

  private S3Settings() {}

  /// Parses a setting that names a server.
  public static URI server(String text) {
    if (!text.matches("https?://[\\w.:\\[\\]-]+(/[\\w./-]*)?")) {
      throw new IllegalArgumentException("an address such as https://s3.example.com");
    }
    return URI.create(text);
  }
}
