package dev.weir.access;

import java.net.URI;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/// A server and a folder on it. It matches whole path segments, so `/data` does not let `/database`
/// through.
record UrlPrefix(String origin, String folder) {
  private static final Set<String> SCHEMES = Set.of("http", "https", "s3");

  /// What some servers take for a step up, though a URL parser does not.
  private static final Pattern STEP_UP = Pattern.compile("(^|[/\\\\])\\.\\.([/\\\\;]|$)|%2[eEfF5]");

  static UrlPrefix parse(String text) {
    try {
      URI uri = URI.create(text).normalize();
      if (isPlain(uri) && uri.getRawQuery() == null) {
        return new UrlPrefix(origin(uri), asFolder(uri));
      }
    } catch (IllegalArgumentException _) {
      // The message below says what is expected.
    }
    throw new IllegalArgumentException("URLs such as https://example.org/data/ or s3://bucket/");
  }

  /// The prefix that would let `uri` and the files beside it through.
  static UrlPrefix around(URI uri) {
    String path = uri.getRawPath();
    return new UrlPrefix(origin(uri), path.substring(0, path.lastIndexOf('/') + 1));
  }

  /// Whether every server would agree on what this URL names.
  static boolean isPlain(URI uri) {
    return uri.getScheme() != null
        && SCHEMES.contains(uri.getScheme().toLowerCase(Locale.ROOT))
        && uri.getRawAuthority() != null
        && !uri.getRawAuthority().contains("@")
        && !STEP_UP.matcher(uri.getPath()).find();
  }

  boolean covers(URI uri) {
    return origin.equals(origin(uri)) && asFolder(uri).startsWith(folder);
  }

  private static String origin(URI uri) {
    return (uri.getScheme() + "://" + uri.getRawAuthority())
        .toLowerCase(Locale.ROOT)
        .replaceFirst("^(http://.*):80$|^(https://.*):443$", "$1$2");
  }

  private static String asFolder(URI uri) {
    return uri.getPath().endsWith("/") ? uri.getPath() : uri.getPath() + "/";
  }

  @Override
  public String toString() {
    return origin + folder;
  }
}
