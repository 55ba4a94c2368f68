package dev.weir.lakehouse.storage;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A bucket, and a key in it that is empty for the bucket itself.
public record S3Location(String bucket, String key) {
  /// Hadoop's engines write `s3a` and `s3n`.
  private static final Pattern FORM =
      Pattern.compile("s3[an]?://([a-z0-9][a-z0-9.-]{1,61}[a-z0-9])(?:/(.*))?", Pattern.DOTALL);

  /// Empty for a location that is not on S3, or is not plain.
  public static Optional<S3Location> parse(String location) {
    Matcher parts = FORM.matcher(Locations.trimmed(location));
    if (!parts.matches()) {
      return Optional.empty();
    }
    String key = parts.group(2);
    return key == null || Locations.isPlain(key)
        ? Optional.of(new S3Location(parts.group(1), key == null ? "" : key))
        : Optional.empty();
  }

  /// Whether `other` is this location, or lies under it.
  public boolean covers(S3Location other) {
    return bucket.equals(other.bucket) && other.prefix().startsWith(prefix());
  }

  /// What the keys under this location start with.
  String prefix() {
    return key.isEmpty() ? "" : key + "/";
  }

  @Override
  public String toString() {
    return "s3://" + bucket + (key.isEmpty() ? "" : "/" + key);
  }
}
