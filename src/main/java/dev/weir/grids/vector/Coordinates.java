package dev.weir.grids.vector;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/// GeoJSON's nested arrays of numbers, read before the geometry's type may be known.
final class Coordinates {
  /// The arrays are not nested as the geometry's type asks.
  static final class WrongDepth extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private static final double[] NONE = {};

  /// 0 for an empty array, 1 for a position, 2 for an array of positions, and so on.
  private final int depth;

  private final double[] xy;
  private final List<Coordinates> members;

  private Coordinates(int depth, double[] xy, List<Coordinates> members) {
    this.depth = depth;
    this.xy = xy;
    this.members = members;
  }

  static Coordinates read(JsonParser json, Intake intake) {
    return new Reader(json, intake).array();
  }

  double[] position() {
    requireDepth(depth <= 1);
    return xy;
  }

  double[] line() {
    requireDepth(depth == 0 || depth == 2);
    return xy;
  }

  List<double[]> lines() {
    List<double[]> lines = new ArrayList<>(members.size());
    members().forEach(member -> lines.add(member.line()));
    return lines;
  }

  List<Coordinates> members() {
    requireDepth(xy.length == 0);
    return members;
  }

  private static void requireDepth(boolean isRight) {
    if (!isRight) {
      throw new WrongDepth();
    }
  }

  private static final class Reader {
    private final JsonParser json;
    private final Intake intake;
    private double[] buffer = new double[16];
    private long bytes;

    Reader(JsonParser json, Intake intake) {
      this.json = json;
      this.intake = intake;
    }

    Coordinates array() {
      expect(json.currentToken() == JsonToken.START_ARRAY);
      json.nextToken();
      return opened();
    }

    /// With the parser on the first token inside an array.
    private Coordinates opened() {
      count();
      if (json.currentToken() == JsonToken.END_ARRAY) {
        return new Coordinates(0, NONE, List.of());
      }
      if (json.currentToken() != JsonToken.START_ARRAY) {
        position(0);
        return new Coordinates(1, Arrays.copyOf(buffer, 2), List.of());
      }
      if (json.nextToken().isNumeric()) {
        return positions();
      }
      List<Coordinates> members = new ArrayList<>();
      members.add(opened());
      while (json.nextToken() != JsonToken.END_ARRAY) {
        members.add(array());
      }
      return new Coordinates(3, NONE, members);
    }

    private Coordinates positions() {
      position(0);
      int length = 2;
      for (; json.nextToken() == JsonToken.START_ARRAY; length += 2) {
        count();
        if (length == buffer.length) {
          buffer = Arrays.copyOf(buffer, 2 * length);
        }
        json.nextToken();
        position(length);
      }
      expect(json.currentToken() == JsonToken.END_ARRAY);
      return new Coordinates(2, Arrays.copyOf(buffer, length), List.of());
    }

    /// Reads from a position's first number to its end, and drops its height.
    private void position(int at) {
      expect(json.currentToken().isNumeric());
      buffer[at] = json.getDoubleValue();
      expect(json.nextToken().isNumeric());
      buffer[at + 1] = json.getDoubleValue();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        expect(json.currentToken().isScalarValue());
      }
    }

    private void count() {
      bytes += 2 * Double.BYTES;
      intake.expectGeometry(bytes);
    }

    private void expect(boolean isMet) {
      if (!isMet) {
        throw new Malformed(
            "feature %d, near line %d, needs positions that are arrays of two numbers, longitude"
                + " first",
            intake.count() + 1, json.currentLocation().getLineNr());
      }
    }
  }
}
