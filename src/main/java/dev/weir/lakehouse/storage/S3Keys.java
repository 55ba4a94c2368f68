package dev.weir.lakehouse.storage;

import com.google.common.primitives.Longs;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/// Credentials for S3, as an Iceberg catalog vends them.
public record S3Keys(
    String id, String secret, Optional<String> sessionToken, Optional<Instant> expiry) {
  private static final String ID = "s3.access-key-id";
  private static final String SECRET = "s3.secret-access-key";
  private static final String TOKEN = "s3.session-token";
  private static final String EXPIRY = "s3.session-token-expires-at-ms";

  public static Optional<S3Keys> of(Map<String, String> properties) {
    String id = properties.get(ID);
    String secret = properties.get(SECRET);
    return id == null || secret == null
        ? Optional.empty()
        : Optional.of(
            new S3Keys(
                id,
                secret,
                Optional.ofNullable(properties.get(TOKEN)),
                Optional.ofNullable(properties.get(EXPIRY))
                    .map(Longs::tryParse)
                    .map(Instant::ofEpochMilli)));
  }

  Map<String, String> properties() {
    Map<String, String> properties = new TreeMap<>(Map.of(ID, id, SECRET, secret));
    sessionToken.ifPresent(token -> properties.put(TOKEN, token));
    expiry.ifPresent(end -> properties.put(EXPIRY, Long.toString(end.toEpochMilli())));
    return properties;
  }

  @Override
  public String toString() {
    return "S3Keys[hidden]";
  }
}
