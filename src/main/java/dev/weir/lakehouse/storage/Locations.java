package dev.weir.lakehouse.storage;

import com.google.common.base.CharMatcher;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.stream.Stream;

/// What holds for a location on any storage. Iceberg's look like URIs, but are not percent-encoded.
public final class Locations {
  private Locations() {}

  /// The last part, which callers may be told.
  public static String fileName(String location) {
    return location.substring(location.lastIndexOf('/') + 1);
  }

  /// Whether a relative path has only real names as parts. Some S3 servers resolve the others, as a
  /// file system does.
  public static boolean isPlain(String relative) {
    return Stream.of(relative.split("/", -1))
        .noneMatch(
            part -> part.isEmpty() || part.equals(".") || part.equals("..") || part.contains("\0"));
  }

  static String trimmed(String location) {
    return CharMatcher.is('/').trimTrailingFrom(location);
  }

  static Refusal outside(String location) {
    return Refusal.of(
            CommonCode.UNSUPPORTED,
            "The file '%s' lies outside its table's location, so it is not read.",
            fileName(location))
        .next("Rewrite the table with all its files under its own location.");
  }
}
