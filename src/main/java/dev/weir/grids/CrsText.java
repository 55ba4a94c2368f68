package dev.weir.grids;

import dev.weir.tool.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/// Reads a CRS from WKT (versions 1 and 2, and ESRI's) or from the code in PROJJSON.
final class CrsText {
  private static final Pattern TOKEN =
      Pattern.compile("(\\w++)\\s*+[\\[(]|([\\])])|\"([^\"]*+)\"|([^\\s,\\[\\]()\"]++)");
  private static final int DEEPEST = 16;
  private static final String UNITS = "UNIT LENGTHUNIT ANGLEUNIT SCALEUNIT";

  private record Node(String keyword, List<String> values, List<Node> children) {
    boolean is(String keywords) {
      return (" " + keywords + " ").contains(" " + keyword + " ");
    }

    Optional<Node> child(String keywords) {
      return children.stream().filter(each -> each.is(keywords)).findFirst();
    }

    Stream<Node> descendants(String keywords) {
      return children.stream()
          .flatMap(each -> each.is(keywords) ? Stream.of(each) : each.descendants(keywords));
    }

    Optional<Node> first(String keywords) {
      return descendants(keywords).findFirst();
    }

    String name() {
      return values.getFirst();
    }

    double number(int index) {
      return Double.parseDouble(values.get(index));
    }
  }

  private CrsText() {}

  /// Nothing if the text is neither.
  static Optional<Crs> read(String text) {
    try {
      return text.startsWith("{")
          ? fromJson(Json.MAPPER.readTree(text))
          : parse(text).map(CrsText::fromWkt);
    } catch (JacksonException
        | NumberFormatException
        | IndexOutOfBoundsException
        | NoSuchElementException _) {
      return Optional.empty();
    }
  }

  private static Optional<Crs> fromJson(JsonNode crs) {
    JsonNode id = crs.has("ids") ? crs.path("ids").path(0) : crs.path("id");
    if (crs.has("source_crs") || crs.has("components")) {
      return fromJson(
          crs.has("source_crs") ? crs.path("source_crs") : crs.path("components").path(0));
    }
    return Optional.of(
        id.isObject()
            ? Crs.parse(id.path("authority").asString("") + ":" + id.path("code").asString(""))
            : Crs.unknown(crs.path("name").asString("unnamed")));
  }

  private static Optional<Node> parse(String text) {
    Deque<Node> open =
        new ArrayDeque<>(List.of(new Node("", new ArrayList<>(), new ArrayList<>())));
    for (Matcher token = TOKEN.matcher(text); token.find() && open.size() < DEEPEST; ) {
      if (token.group(1) != null) {
        Node node =
            new Node(token.group(1).toUpperCase(Locale.ROOT), new ArrayList<>(), new ArrayList<>());
        open.getFirst().children().add(node);
        open.push(node);
      } else if (token.group(2) != null) {
        open.pop();
      } else {
        open.getFirst().values().add(token.group(token.group(3) != null ? 3 : 4));
      }
    }
    return open.size() == 1 ? open.getFirst().children().stream().findFirst() : Optional.empty();
  }

  private static Crs fromWkt(Node crs) {
    // Without its code, the source of a bound system would lose the shift that binds it.
    if (crs.is("BOUNDCRS")
        && crs.children().getFirst().children().getFirst().child("ID").isEmpty()
        && crs.child("ABRIDGEDTRANSFORMATION")
            .orElseThrow()
            .descendants("PARAMETER")
            .anyMatch(each -> each.name().contains("translation") && each.number(1) != 0)) {
      return Crs.unknown(crs.children().getFirst().children().getFirst().name());
    }
    if (crs.is("COMPD_CS COMPOUNDCRS BOUNDCRS SOURCECRS")) {
      return fromWkt(crs.children().getFirst());
    }
    Optional<Crs> coded =
        crs.child("ID AUTHORITY")
            .filter(id -> id.name().equalsIgnoreCase("EPSG"))
            .map(id -> Crs.epsg(Integer.parseInt(id.values().get(1))));
    return coded.orElseGet(() -> defined(crs));
  }

  private static Crs defined(Node crs) {
    boolean isGeographic = crs.is("GEOGCS GEOGCRS GEODCRS GEOGRAPHICCRS");
    Node base = isGeographic ? crs : crs.child("GEOGCS BASEGEOGCRS BASEGEODCRS").orElse(crs);
    boolean isPlain =
        crs.first("DERIVINGCONVERSION EXTENSION").isEmpty()
            && crs.descendants("PRIMEM").allMatch(meridian -> meridian.number(1) == 0)
            && crs.children().stream()
                .filter(each -> each.is("AXIS") && each.child("MERIDIAN").isEmpty())
                .noneMatch(axis -> axis.values().get(1).equalsIgnoreCase("west"))
            && base.descendants("UNIT ANGLEUNIT")
                .allMatch(unit -> Math.abs(Math.toDegrees(unit.number(1)) - 1) < 1e-9);
    if (!isPlain) {
      return Crs.unknown(crs.name());
    }
    CrsBuilder builder = new CrsBuilder(crs.name());
    Node ellipsoid = crs.first("SPHEROID ELLIPSOID").orElseThrow();
    builder.ellipsoid(
        ellipsoid.number(1) * ellipsoid.child(UNITS).map(unit -> unit.number(1)).orElse(1.0),
        ellipsoid.number(2));
    builder.datumNamed(crs.first("DATUM ENSEMBLE").orElseThrow().name());
    crs.first("TOWGS84")
        .ifPresent(
            shift ->
                builder.shift(shift.values().stream().mapToDouble(Double::parseDouble).toArray()));
    if (isGeographic) {
      return builder.geographic();
    }
    double metresPerUnit =
        crs.child(UNITS)
            .or(() -> crs.child("AXIS").flatMap(axis -> axis.child(UNITS)))
            .map(unit -> unit.number(1))
            .orElse(1.0);
    crs.descendants("PARAMETER")
        .forEach(
            parameter -> {
              boolean isLength =
                  parameter.name().toLowerCase(Locale.ROOT).matches(".*(easting|northing).*");
              double unit =
                  isLength
                      ? parameter.child(UNITS).map(own -> own.number(1)).orElse(metresPerUnit)
                      : 1;
              builder.parameter(parameter.name(), parameter.number(1) * unit);
            });
    return builder.projected(crs.first("PROJECTION METHOD").orElseThrow().name(), metresPerUnit);
  }
}
