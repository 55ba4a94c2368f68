package dev.weir.semantic.ossie;

import com.google.errorprone.annotations.FormatMethod;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/// The errors that keep a model from being published, and the warnings that do not.
public final class Findings {
  private static final int MOST_SHOWN = 60;

  private final Set<String> errors = new LinkedHashSet<>();
  private final Set<String> warnings = new LinkedHashSet<>();

  @FormatMethod
  public void error(String format, Object... arguments) {
    errors.add(String.format(Locale.ROOT, format, arguments));
  }

  @FormatMethod
  public void warn(String format, Object... arguments) {
    warnings.add(String.format(Locale.ROOT, format, arguments));
  }

  public List<String> errors() {
    return shown(errors);
  }

  public List<String> warnings() {
    return shown(warnings);
  }

  private static List<String> shown(Set<String> all) {
    Stream<String> rest =
        all.size() > MOST_SHOWN
            ? Stream.of("And " + (all.size() - MOST_SHOWN) + " more.")
            : Stream.empty();
    return Stream.concat(all.stream().limit(MOST_SHOWN), rest).toList();
  }
}
