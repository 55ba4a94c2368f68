package dev.weir.limits;

import static com.google.common.collect.MoreCollectors.onlyElement;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/// A row of `docs/limits.md` that gives a number. The tests take their expectations from there.
///
/// @param code what the next cell starts with in backticks, if anything: the setting, or else what
///   the caller gets
record Limit(String what, long value, String code) {
  private static final Pattern ROW =
      Pattern.compile(
          "^\\| ([^|]+) \\| ([\\d,]+)(?: ([KMG])B)? \\|(?: `([^`]+)`)?", Pattern.MULTILINE);

  static List<Limit> all() throws IOException {
    return ROW.matcher(Files.readString(Path.of("docs/limits.md")))
        .results()
        .map(Limit::of)
        .toList();
  }

  static Limit on(String what) throws IOException {
    return all().stream().filter(limit -> limit.what.equals(what)).collect(onlyElement());
  }

  private static Limit of(MatchResult row) {
    int shift = row.group(3) == null ? 0 : 10 * ("KMG".indexOf(row.group(3)) + 1);
    return new Limit(
        row.group(1),
        Long.parseLong(row.group(2).replace(",", "")) << shift,
        Objects.requireNonNullElse(row.group(4), ""));
  }
}
