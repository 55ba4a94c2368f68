package dev.weir.grids.zonal;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// One statistic that a caller asked for.
///
/// @param label its name as the caller knows it
/// @param percent for a percentile, from 0 to 100
record Metric(String label, Kind kind, double percent) {
  private static final Pattern PERCENTILE = Pattern.compile("p(100|\\d{1,2}(\\.\\d{1,6})?)");

  /// What has to be gathered from the cells.
  enum Need {
    TOTALS,
    EXTREMES,
    SPREAD,
    DISTRIBUTION
  }

  enum Kind {
    MAX(Need.EXTREMES),
    MIN(Need.EXTREMES),
    MEAN(Need.TOTALS),
    SUM(Need.TOTALS),
    COUNT(Need.TOTALS),
    STDDEV(Need.SPREAD),
    MODE(Need.DISTRIBUTION),
    PERCENTILE(Need.DISTRIBUTION);

    private final Need need;

    Kind(Need need) {
      this.need = need;
    }
  }

  /// `argument` is where the caller gave it.
  static Metric parse(String given, String argument, Convention convention) {
    String label = given.strip().toLowerCase(Locale.ROOT);
    Matcher percentile = PERCENTILE.matcher(label.equals("median") ? "p50" : label);
    if (percentile.matches()) {
      return new Metric(label, Kind.PERCENTILE, Double.parseDouble(percentile.group(1)));
    }
    Kind kind =
        Arrays.stream(Kind.values())
            .filter(each -> each != Kind.PERCENTILE && each.name().equalsIgnoreCase(label))
            .findFirst()
            .orElseThrow(
                () ->
                    Refusal.of(
                        CommonCode.INVALID_ARGUMENT,
                        "Argument '%s' takes max, min, mean, sum, count, stddev, median, mode or a"
                            + " percentile such as p90, not '%.40s'.",
                        argument,
                        given));
    if (kind.need == Need.EXTREMES && convention == Convention.AREA_WEIGHTED) {
      throw Refusal.of(
              CommonCode.INVALID_ARGUMENT,
              "The metric %s has no meaning under the convention area_weighted.",
              label)
          .next("Use all_touched or centroid.");
    }
    return new Metric(label, kind, 0);
  }

  Need need() {
    return kind.need;
  }
}
