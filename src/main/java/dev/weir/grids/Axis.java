package dev.weir.grids;

import com.google.common.primitives.ImmutableDoubleArray;
import dev.weir.table.Column;
import dev.weir.table.Value;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.Arrays;
import java.util.Optional;

/// One dimension of a grid. Its coordinates are the centres of cells.
///
/// @param isDegrees whether it is a longitude or a latitude
/// @param clock for a time axis with CF units, what its numbers mean
public record Axis(
    String name, Role role, Coordinates coordinates, boolean isDegrees, Optional<TimeUnits> clock) {
  public static final Column ISO_COLUMN = new Column("time_iso", "VARCHAR");

  /// Positions closer than this share of a cell are equal.
  public static final double TOLERANCE = 1e-7;

  /// Bounds stored as 32-bit floats meet only this nearly, as a share of a cell.
  private static final double BOUNDS_TOLERANCE = 1e-3;

  public enum Role {
    X,
    Y,
    TIME,
    OTHER
  }

  public int size() {
    return coordinates.size();
  }

  public double centre(int index) {
    return coordinates.centre(index);
  }

  /// How near a position must be to this centre to equal it.
  public double tolerance(int index) {
    if (coordinates instanceof Coordinates.Regular regular) {
      return TOLERANCE * Math.abs(regular.step());
    }
    return TOLERANCE
        * (size() == 1 ? 1 : Math.abs(centre(index) - centre(index == 0 ? 1 : index - 1)));
  }

  /// Cell `i` lies between edges `i` and `i + 1`, which rise or fall as the centres do. Latitudes
  /// stop at the poles. An axis whose cells do not lie side by side is refused.
  public double[] edges() {
    double[] edges = new double[size() + 1];
    switch (coordinates) {
      case Coordinates.Regular regular ->
          Arrays.setAll(edges, i -> regular.first() + (i - 0.5) * regular.step());
      case Coordinates.Listed listed when !listed.bounds().isEmpty() ->
          edgesFromBounds(listed.bounds(), edges);
      case Coordinates.Listed _ when size() > 1 -> edgesFromCentres(edges);
      case Coordinates.Listed _, Coordinates.Labels _ ->
          throw unusable("has no step and no bounds");
    }
    for (int i = 0; i < size(); i++) {
      if (!((edges[i + 1] - edges[i]) * (edges[1] - edges[0]) > 0)) {
        throw unusable("neither rises nor falls throughout");
      }
    }
    if (isDegrees && role == Role.Y) {
      Arrays.setAll(edges, i -> Math.clamp(edges[i], -90, 90));
    }
    return edges;
  }

  private void edgesFromCentres(double[] edges) {
    double[] centres = new double[size()];
    centres[0] = centre(0);
    for (int i = 1; i < size(); i++) {
      centres[i] = unwrapped(centre(i), centres[i - 1]);
      if (!((centres[i] - centres[i - 1]) * (centres[1] - centres[0]) > 0)) {
        throw unusable("neither rises nor falls throughout");
      }
      edges[i] = (centres[i - 1] + centres[i]) / 2;
    }
    edges[0] = 2 * centres[0] - edges[1];
    edges[size()] = 2 * centres[size() - 1] - edges[size() - 1];
  }

  private void edgesFromBounds(ImmutableDoubleArray bounds, double[] edges) {
    boolean rises = size() == 1 || unwrapped(centre(1), centre(0)) > centre(0);
    double centre = centre(0);
    for (int i = 0; i < size(); i++) {
      centre = unwrapped(centre(i), centre);
      double one = unwrapped(bounds.get(2 * i), centre);
      double other = unwrapped(bounds.get(2 * i + 1), centre);
      double start = rises ? Math.min(one, other) : Math.max(one, other);
      if (i == 0) {
        edges[0] = start;
      } else if (Math.abs(start - edges[i]) > BOUNDS_TOLERANCE * Math.abs(one - other)) {
        throw unusable("has bounds that overlap or leave gaps");
      }
      edges[i + 1] = rises ? Math.max(one, other) : Math.min(one, other);
    }
  }

  /// Lets longitudes such as 170, 180, -170 run on past the seam.
  private double unwrapped(double position, double previous) {
    return isDegrees && role == Role.X
        ? position - 360 * Math.rint((position - previous) / 360)
        : position;
  }

  private Refusal unusable(String reason) {
    return Refusal.of(
        CommonCode.UNSUPPORTED,
        "The axis '%s' %s, so the edges of its cells are unknown.",
        name,
        reason);
  }

  /// Whether tables show it as epoch seconds, and end with [#ISO_COLUMN].
  public boolean isDated() {
    return clock.isPresent();
  }

  public Column column() {
    if (coordinates instanceof Coordinates.Labels labels) {
      return new Column(name, labels.sqlType());
    }
    return new Column(name, coordinates.isWhole() && !isDated() ? "BIGINT" : "DOUBLE");
  }

  /// The coordinate as tables show it.
  public Value value(int index) {
    if (coordinates instanceof Coordinates.Labels labels) {
      return labels.values().get(index);
    }
    double centre = centre(index);
    if (Double.isNaN(centre)) {
      return Value.NULL;
    }
    if (clock.isPresent()) {
      return clock.get().decode(centre).epochSeconds();
    }
    double shown = isDegrees && role == Role.X && centre > 180 ? centre - 360 : centre;
    return coordinates.isWhole() ? Value.of((long) shown) : Value.of(shown);
  }

  public Value isoValue(int index) {
    return Double.isNaN(centre(index))
        ? Value.NULL
        : Value.of(clock.orElseThrow().decode(centre(index)).toString());
  }

  /// The coordinate as a caller would write it.
  public String label(int index) {
    return (isDated() ? isoValue(index) : value(index)).text();
  }
}
