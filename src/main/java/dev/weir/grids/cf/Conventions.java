package dev.weir.grids.cf;

import dev.weir.grids.CellType;
import dev.weir.grids.Dataset;
import dev.weir.grids.Grid;
import dev.weir.grids.GridRequest;
import dev.weir.grids.Unpacking;
import dev.weir.grids.codec.Damaged;
import dev.weir.grids.io.Parallel;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Says which variables are data, and what their stored numbers mean.
public final class Conventions {
  private static final List<String> MISSING_ATTRIBUTES = List.of("_FillValue", "missing_value");
  private static final Pattern BASE64_DOUBLE = Pattern.compile("[A-Za-z0-9+/]{11}=");

  private Conventions() {}

  /// A group whose listed grids are those of `variables` that are not coordinates, bounds or the
  /// like. `finder` finds any variable by its path.
  public static Dataset group(
      String name,
      Map<String, Variable> variables,
      Parallel.Step<String, Optional<Variable>> finder,
      GridRequest request) {
    Set<String> helpers = new HashSet<>();
    for (Variable variable : variables.values()) {
      helpers.addAll(variable.dimensions());
      Stream.of("bounds", "climatology", "coordinates", "grid_mapping")
          .forEach(attribute -> helpers.addAll(words(variable.text(attribute))));
    }
    List<String> names =
        variables.entrySet().stream()
            .filter(each -> !each.getValue().dimensions().isEmpty())
            .map(Map.Entry::getKey)
            .filter(path -> !helpers.contains(path.substring(path.lastIndexOf('/') + 1)))
            .sorted()
            .toList();
    return new Dataset.Group(
        name,
        names,
        path -> {
          Optional<Variable> variable = finder.apply(path);
          return variable.isEmpty() ? Optional.empty() : Optional.of(grid(variable.get(), request));
        });
  }

  public static Grid grid(Variable variable, GridRequest request)
      throws IOException, InterruptedException {
    try {
      StoredArray array = variable.array();
      List<String> warnings = new ArrayList<>();
      List<Number> missing = new ArrayList<>();
      MISSING_ATTRIBUTES.forEach(attribute -> missing.addAll(numbers(variable, attribute)));
      boolean isFillZero = array.fill().filter(fill -> fill.doubleValue() == 0).isPresent();
      if (array.fillMeaning() != StoredArray.FillMeaning.DATA
          && array.fillMeaning() != StoredArray.FillMeaning.UNWRITTEN
          && !isFillZero
          && array.layout().type() != CellType.BOOL) {
        array.fill().ifPresent(missing::add);
      }
      if (isFillZero
          && array.fillMeaning() == StoredArray.FillMeaning.MISSING_UNLESS_ZERO_DISPUTED
          && request.nodata().isEmpty()
          && missing.stream().noneMatch(each -> each.doubleValue() == 0)) {
        warnings.add(
            "The fill_value of '%s' is 0, which is taken as data, though xarray would mask it. Pass nodata: 0 if it means missing."
                .formatted(variable.name()));
      }
      Unpacking stated = unpacking(variable, array.layout().type(), request.missing(missing));
      Unpacking unpacking =
          array
              .fill()
              .filter(_ -> marksUnwritten(variable, array, stated))
              .map(stated::alsoMissing)
              .orElse(stated);
      Placement placement = Placement.of(variable, array, warnings);
      return new Grid(
          variable.name(),
          array.layout(),
          placement.axes(),
          placement.georeference(),
          unpacking.precision(),
          Optional.of(variable.text("units")).filter(units -> !units.isEmpty()),
          stated.missing(),
          warnings,
          new ArrayChunks(array, unpacking));
    } catch (Damaged damage) {
      throw damage.in(variable.name());
    }
  }

  /// Packed integers use their whole range, so with another mark the default may be a value.
  private static boolean marksUnwritten(Variable variable, StoredArray array, Unpacking stated) {
    return array.fillMeaning() == StoredArray.FillMeaning.UNWRITTEN
        && !variable.attributes().has("_FillValue")
        && stated.type() == array.layout().type()
        && (stated.type().isFloatingPoint() || stated.missing().isEmpty());
  }

  static Unpacking unpacking(Variable variable, CellType stored, List<Number> missing) {
    double scale = numbers(variable, "scale_factor").stream().findFirst().orElse(1).doubleValue();
    double offset = numbers(variable, "add_offset").stream().findFirst().orElse(0).doubleValue();
    if (!stored.isSignedInteger() || !variable.text("_Unsigned").equalsIgnoreCase("true")) {
      return new Unpacking(stored, missing, scale, offset);
    }
    // Classic NetCDF had no unsigned types, so this attribute says to read the bits as one.
    BigDecimal range = BigDecimal.TWO.pow(8 * stored.bytes());
    List<Number> wrapped =
        missing.stream()
            .map(
                each ->
                    each instanceof BigDecimal number && number.signum() < 0
                        ? number.add(range)
                        : each)
            .toList();
    return new Unpacking(CellType.of('u', stored.bytes()).orElseThrow(), wrapped, scale, offset);
  }

  /// An attribute that holds one number or several.
  static List<Number> numbers(Variable variable, String attribute) {
    JsonNode value = variable.attributes().path(attribute);
    return (value.isArray() ? value.valueStream() : Stream.of(value))
        .filter(each -> !each.isMissingNode() && !each.isNull())
        .map(
            each ->
                number(each)
                    .orElseThrow(() -> new Damaged("its " + attribute + " is not a number")))
        .toList();
  }

  public static Optional<Number> number(JsonNode value) {
    if (value.isBoolean()) {
      return Optional.of(value.asBoolean() ? BigDecimal.ONE : BigDecimal.ZERO);
    }
    String text = value.isValueNode() ? value.asString() : "";
    // In Zarr v3, xarray writes a float as its eight bytes.
    return Unpacking.number(
        BASE64_DOUBLE.matcher(text).matches()
            ? Double.toString(
                ByteBuffer.wrap(Base64.getDecoder().decode(text))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .getDouble())
            : text);
  }

  static List<String> words(String text) {
    return Arrays.stream(text.split("[\\s:]+", -1)).filter(word -> !word.isEmpty()).toList();
  }
}
