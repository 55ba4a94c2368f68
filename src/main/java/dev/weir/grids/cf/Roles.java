package dev.weir.grids.cf;

import dev.weir.grids.Axis;
import dev.weir.grids.TimeUnits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// Finds which dimensions are x, y and time: by CF's attributes, and failing those by name.
final class Roles {
  private static final Pattern EAST =
      Pattern.compile("degrees?_?(east|e)", Pattern.CASE_INSENSITIVE);
  private static final Pattern NORTH =
      Pattern.compile("degrees?_?(north|n)", Pattern.CASE_INSENSITIVE);

  /// A dimension, with what its coordinate variable says of it. Absent attributes are empty.
  record Clues(String name, String axis, String standardName, String units) {
    static Clues of(String name, Optional<Variable> variable) {
      Function<String, String> text =
          attribute -> variable.map(each -> each.text(attribute)).orElse("");
      return new Clues(
          name.toLowerCase(Locale.ROOT),
          text.apply("axis"),
          text.apply("standard_name"),
          text.apply("units"));
    }

    boolean isLongitude() {
      return standardName.equals("longitude")
          || EAST.matcher(units).matches()
          || name.matches("lon|longitude");
    }

    boolean isLatitude() {
      return standardName.equals("latitude")
          || NORTH.matcher(units).matches()
          || name.matches("lat|latitude");
    }

    boolean isRotated() {
      return standardName.matches("grid_l(ong|at)itude") || name.matches("rlon|rlat");
    }

    /// How strongly they point to a role. Zero is not at all.
    private int evidence(Axis.Role role) {
      return switch (role) {
        case X ->
            weigh(
                "X",
                "(grid_)?longitude|projection_x_coordinate",
                EAST.matcher(units).matches(),
                "lon|longitude|x|rlon");
        case Y ->
            weigh(
                "Y",
                "(grid_)?latitude|projection_y_coordinate",
                NORTH.matcher(units).matches(),
                "lat|latitude|y|rlat");
        case TIME -> weigh("T", "time", TimeUnits.looksLike(units), "time");
        case OTHER -> 0;
      };
    }

    private int weigh(String letter, String standardNames, boolean hasUnits, String names) {
      return (axis.equalsIgnoreCase(letter) ? 8 : 0)
          + (standardName.matches(standardNames) ? 4 : 0)
          + (hasUnits ? 2 : 0)
          + (name.matches(names) ? 1 : 0);
    }
  }

  private Roles() {}

  /// Each role goes to one dimension at most, the strongest evidence first.
  static List<Axis.Role> of(List<Clues> dimensions) {
    record Claim(int dimension, Axis.Role role, int evidence) {}
    List<Axis.Role> roles =
        new ArrayList<>(Collections.nCopies(dimensions.size(), Axis.Role.OTHER));
    IntStream.range(0, dimensions.size())
        .boxed()
        .flatMap(
            each ->
                Arrays.stream(Axis.Role.values())
                    .map(role -> new Claim(each, role, dimensions.get(each).evidence(role))))
        .filter(claim -> claim.evidence() > 0)
        .sorted(Comparator.comparingInt(Claim::evidence).reversed())
        .forEachOrdered(
            claim -> {
              if (roles.get(claim.dimension()) == Axis.Role.OTHER
                  && !roles.contains(claim.role())) {
                roles.set(claim.dimension(), claim.role());
              }
            });
    return roles;
  }
}
