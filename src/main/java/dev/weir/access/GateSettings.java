package dev.weir.access;

import dev.weir.config.Setting;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// Which files and URLs callers may name.
public final class GateSettings {
  static final Setting<Optional<Path>> TREE =
      Setting.optional("allow_path", "The only folder whose files callers may read.", Path::of)
          .alsoFrom("GEOZARR_ALLOW_PATH");
  static final Setting<List<UrlPrefix>> URLS =
      Setting.list(
          "allow_urls",
          "The http(s):// and s3:// prefixes that callers may read.",
          "",
          UrlPrefix::parse);
  static final Setting<List<UrlPrefix>> UNSIGNED_URLS =
      Setting.list(
          "allow_unsigned_urls",
          "Further s3:// prefixes, read without credentials, for public buckets.",
          "",
          UrlPrefix::parse);

  public static final List<Setting<?>> ALL = List.of(TREE, URLS, UNSIGNED_URLS);

  private GateSettings() {}
}
