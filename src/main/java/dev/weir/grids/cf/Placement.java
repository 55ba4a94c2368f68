package dev.weir.grids.cf;

import dev.weir.grids.Axis;
import dev.weir.grids.Coordinates;
import dev.weir.grids.Crs;
import dev.weir.grids.Georeference;
import dev.weir.grids.Layout;
import dev.weir.grids.Lengths;
import dev.weir.grids.TimeUnits;
import dev.weir.grids.codec.Damaged;
import dev.weir.grids.io.Parallel;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// A variable's axes, and what ties them to the Earth.
record Placement(List<Axis> axes, Georeference georeference) {
  private static final String AFFINE = "spatial:transform";

  /// A dimension with its coordinate variable, if it has one.
  private record Dimension(
      String name, Optional<Variable> variable, Optional<Coordinates> listed) {}

  static Placement of(Variable variable, StoredArray array, List<String> warnings)
      throws IOException, InterruptedException {
    Layout layout = array.layout();
    Damaged.unless(
        variable.dimensions().size() == layout.rank(), "it does not name each of its dimensions");
    List<Dimension> dimensions =
        Parallel.map(
            IntStream.range(0, layout.rank()).boxed().toList(),
            index -> dimension(variable, index, layout.shape().get(index)));
    List<Roles.Clues> clues =
        dimensions.stream().map(each -> Roles.Clues.of(each.name(), each.variable())).toList();
    List<Axis.Role> roles = Roles.of(clues);
    JsonNode spatial =
        variable.attributes().has(AFFINE) ? variable.attributes() : variable.groupAttributes();
    if (spatial.has(AFFINE)
        && layout.rank() >= 2
        && !(roles.contains(Axis.Role.X) && roles.contains(Axis.Role.Y))) {
      nameSpatialRoles(spatial.path("spatial:dimensions"), variable.dimensions(), roles);
    }
    List<Optional<Coordinates>> found = new ArrayList<>();
    for (int index = 0; index < layout.rank(); index++) {
      int size = layout.shape().get(index);
      found.add(
          Stream.of(
                  dimensions.get(index).listed(),
                  scaled(variable, index, size),
                  affine(spatial, roles.get(index), size))
              .flatMap(Optional::stream)
              .findFirst());
    }

    Georeference georeference = DeclaredCrs.of(variable);
    int x = roles.indexOf(Axis.Role.X);
    int y = roles.indexOf(Axis.Role.Y);
    boolean isPlaced = x >= 0 && y >= 0 && found.get(x).isPresent() && found.get(y).isPresent();
    if (spatial.path(AFFINE).path(1).asDouble(0) != 0
        || spatial.path(AFFINE).path(3).asDouble(0) != 0
        || clues.stream().anyMatch(Roles.Clues::isRotated)) {
      georeference = georeference.hinderedBy("is rotated");
    } else if (isPlaced) {
      georeference = placed(georeference, clues.get(x), clues.get(y));
    } else if (georeference.crs().isPresent()) {
      georeference = georeference.hinderedBy("has a CRS, but no coordinates for x and y");
    }
    if (georeference.crs().isEmpty() && isCurvilinear(variable)) {
      georeference = georeference.hinderedBy("is curvilinear");
    }
    if (x >= 0 && y >= 0 && georeference.crs().isEmpty() && georeference.obstacle().isEmpty()) {
      warnings.add(Georeference.ownUnitsWarning(variable.name()));
    }

    boolean isDegrees = isPlaced && georeference.crs().filter(Crs::isGeographic).isPresent();
    List<Axis> axes = new ArrayList<>();
    for (int index = 0; index < layout.rank(); index++) {
      Dimension dimension = dimensions.get(index);
      Optional<TimeUnits> clock =
          roles.get(index) == Axis.Role.TIME
              ? dimension.variable().flatMap(time -> clock(time, warnings))
              : Optional.empty();
      axes.add(
          new Axis(
              dimension.name(),
              roles.get(index),
              found.get(index).orElse(Coordinates.Regular.counting(layout.shape().get(index), 0)),
              isDegrees && (index == x || index == y),
              clock));
    }
    return new Placement(axes, georeference);
  }

  private static Dimension dimension(Variable variable, int index, int size)
      throws IOException, InterruptedException {
    String name = variable.dimensions().get(index);
    Optional<Variable> centres =
        variable.sibling(name).filter(each -> each.dimensions().size() == 1);
    return new Dimension(
        name,
        centres,
        centres.isEmpty()
            ? Optional.empty()
            : Optional.of(CoordinateReader.read(centres.get(), size)));
  }

  /// An affine transform is about the dimensions listed as y and x, or else the last two.
  private static void nameSpatialRoles(JsonNode listed, List<String> names, List<Axis.Role> roles) {
    int y = names.indexOf(listed.path(0).asString(""));
    int x = names.indexOf(listed.path(1).asString(""));
    roles.replaceAll(role -> role == Axis.Role.TIME ? role : Axis.Role.OTHER);
    roles.set(x < 0 || y < 0 ? names.size() - 2 : y, Axis.Role.Y);
    roles.set(x < 0 || y < 0 ? names.size() - 1 : x, Axis.Role.X);
  }

  private static Optional<Coordinates> scaled(Variable variable, int index, int size) {
    JsonNode transform = variable.attributes().at("/geozarr/spatial_transform");
    if (!transform.isObject()) {
      return Optional.empty();
    }
    int rank = variable.dimensions().size();
    double[] scale = numbers(transform.path("scale"));
    double[] translation = numbers(transform.path("translation"));
    Damaged.unless(
        scale.length == rank && translation.length == rank,
        "its spatial_transform needs a scale and a translation for each dimension");
    return Optional.of(new Coordinates.Regular(size, translation[index], scale[index], false));
  }

  private static Optional<Coordinates> affine(JsonNode attributes, Axis.Role role, int size) {
    if (!attributes.has(AFFINE) || (role != Axis.Role.X && role != Axis.Role.Y)) {
      return Optional.empty();
    }
    double[] matrix = numbers(attributes.path(AFFINE));
    Damaged.unless(matrix.length >= 6, "its spatial:transform needs six numbers");
    if (matrix[1] != 0 || matrix[3] != 0) {
      return Optional.empty();
    }
    double origin = matrix[role == Axis.Role.X ? 2 : 5];
    double step = matrix[role == Axis.Role.X ? 0 : 4];
    return Optional.of(
        attributes.path("spatial:registration").asString("").equals("node")
            ? new Coordinates.Regular(size, origin, step, false)
            : Coordinates.Regular.fromEdge(size, origin, step));
  }

  private static double[] numbers(JsonNode list) {
    return list.valueStream()
        .takeWhile(JsonNode::isNumber)
        .mapToDouble(each -> each.asDouble(Double.NaN))
        .toArray();
  }

  private static Georeference placed(Georeference declared, Roles.Clues x, Roles.Clues y) {
    if (declared.crs().isEmpty()) {
      return x.isLongitude() && y.isLatitude()
          ? new Georeference(declared.label(), Optional.of(Crs.WGS84), declared.obstacle())
          : declared;
    }
    Crs crs = declared.crs().get();
    boolean isMisfit =
        x.units().matches("rad(ians?)?")
            || Lengths.metresIn(x.units()).filter(metres -> !crs.mayBeIn(metres)).isPresent();
    return isMisfit
        ? declared.hinderedBy("has x and y in " + x.units() + ", not in the units of its CRS")
        : declared;
  }

  /// Whether its latitudes are a variable of their own with two dimensions.
  private static boolean isCurvilinear(Variable variable) throws IOException, InterruptedException {
    for (String name : Conventions.words(variable.text("coordinates"))) {
      Optional<Variable> other =
          variable.sibling(name).filter(each -> each.dimensions().size() > 1);
      if (other.isPresent() && Roles.Clues.of(name, other).isLatitude()) {
        return true;
      }
    }
    return false;
  }

  private static Optional<TimeUnits> clock(Variable time, List<String> warnings) {
    String units = time.text("units");
    if (time.attributes().has("month_lengths")) {
      throw Refusal.of(
          CommonCode.UNSUPPORTED,
          "'%s' defines a calendar of its own, which is not supported.",
          time.name());
    }
    Optional<TimeUnits> clock =
        TimeUnits.parse(
            units, time.text("calendar").isEmpty() ? "standard" : time.text("calendar"));
    if (clock.isEmpty() && TimeUnits.looksLike(units)) {
      warnings.add(
          "Time is in '%s', a unit of no fixed length, so it is left as the stored numbers."
              .formatted(units));
    }
    return clock;
  }
}
