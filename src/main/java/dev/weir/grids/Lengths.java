package dev.weir.grids;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Units of length, as UDUNITS, PROJ and GDAL spell them.
public final class Lengths {
  private static final Pattern UNIT =
      Pattern.compile("(?<factor>\\d+(?:\\.\\d+)?)? ?(?<name>[a-z][a-z_ -]*)");

  private Lengths() {}

  /// Nothing if it is no length that we know.
  public static Optional<Double> metresIn(String unit) {
    Matcher parts = UNIT.matcher(unit.toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      return Optional.empty();
    }
    double factor = parts.group("factor") == null ? 1 : Double.parseDouble(parts.group("factor"));
    return switch (parts
        .group("name")
        .replaceAll("[_ -]|s$", "")
        .replace("metre", "meter")
        .replace("feet", "foot")) {
      case "m", "meter" -> Optional.of(factor);
      case "km", "kilometer" -> Optional.of(factor * 1000);
      case "ft", "foot", "internationalfoot" -> Optional.of(factor * 0.3048);
      case "usft", "ussurveyfoot" -> Optional.of(factor * 1200 / 3937);
      case "mi", "mile" -> Optional.of(factor * 1609.344);
      default -> Optional.empty();
    };
  }
}
