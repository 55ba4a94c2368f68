package dev.weir.scratch.chart;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import dev.weir.scratch.chart.Field.Scale;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// Fills in what a request leaves open, from the columns' types, names and units.
final class Chooser {
  private static final Set<String> EASTINGS = Set.of("lon", "longitude", "x");
  private static final Set<String> NORTHINGS = Set.of("lat", "latitude", "y");
  private static final Set<String> VALUES = Set.of("value", "metric");

  private final ChartRequest request;
  private final List<Field> fields;

  /// The columns that have no part yet.
  private final List<Field> free;

  Chooser(ChartRequest request, List<Field> fields) {
    this.request = request;
    this.fields = fields;
    free = new ArrayList<>(fields);
    Stream.of(request.x(), request.y(), request.color())
        .flatMap(Optional::stream)
        .map(this::named)
        .forEach(free::remove);
  }

  Encoding choose() {
    Kind kind = request.kind().orElseGet(this::suitableKind);
    Field measure =
        (kind.isShaded() ? request.color() : request.y())
            .map(this::named)
            .orElseGet(this::takeMeasure);
    List<Field> keys =
        switch (kind) {
          case LINE -> withSeries(axis(request.x(), "x", each -> each.is(Scale.TIME)));
          case BAR ->
              withSeries(axis(request.x(), "x", each -> !each.is(Scale.NUMBER)).asCategory());
          case SCATTER -> scatterKeys();
          case HEATMAP ->
              List.of(
                  axis(
                      request.x(),
                      "x",
                      each -> each.isNamed(EASTINGS) || (each.is(Scale.TIME) && !isGrid())),
                  axis(request.y(), "y", each -> each.isNamed(NORTHINGS)));
          case CHOROPLETH -> areaKeys();
        };
    return new Encoding(kind, measure.in(request.unit().or(measure::unit)), keys);
  }

  private Kind suitableKind() {
    if (request.y().isEmpty() && has(each -> each.is(Scale.GEOMETRY))) {
      return Kind.CHOROPLETH;
    }
    if (request.x().isPresent()) {
      return kindAlong(named(request.x().get()));
    }
    if (request.y().isEmpty() && isGrid()) {
      return Kind.HEATMAP;
    }
    return Stream.of(Scale.TIME, Scale.CATEGORY, Scale.NUMBER)
        .flatMap(scale -> free.stream().filter(each -> each.is(scale) && each.varies()))
        .findFirst()
        .map(this::kindAlong)
        .orElse(Kind.BAR);
  }

  /// Whole numbers that are no measure are an order to follow, such as years, or else names.
  private Kind kindAlong(Field x) {
    return switch (x.scale()) {
      case TIME -> Kind.LINE;
      case CATEGORY, GEOMETRY -> Kind.BAR;
      case NUMBER -> {
        if (!x.isWholeWithoutUnit() || Field.firstRepeat(List.of(x)).isPresent()) {
          yield Kind.SCATTER;
        }
        yield x.isCode() ? Kind.BAR : Kind.LINE;
      }
    };
  }

  /// Points with ids have coordinates too, but are not cells.
  private boolean isGrid() {
    return has(each -> each.isNamed(EASTINGS) && each.varies())
        && has(each -> each.isNamed(NORTHINGS) && each.varies())
        && has(each -> each.isNamed(VALUES))
        && !has(each -> each.isNamed(Set.of("id")));
  }

  private boolean has(Predicate<Field> test) {
    return fields.stream().anyMatch(test);
  }

  private Field takeMeasure() {
    List<Field> numbers = free.stream().filter(each -> each.is(Scale.NUMBER)).toList();
    return take(Stream.concat(
            numbers.stream().filter(each -> each.unit().isPresent() || each.isNamed(VALUES)),
            numbers.reversed().stream()))
        .orElseThrow(() -> lacking("column of numbers"));
  }

  private Field axis(Optional<String> given, String argument, Predicate<Field> isLikely) {
    return given
        .map(this::plain)
        .or(
            () ->
                take(
                    Stream.concat(
                        candidates().filter(Field::varies).filter(isLikely), candidates())))
        .orElseThrow(() -> lacking("column left for " + argument));
  }

  /// Those that vary come first, and of them those that are no measure.
  private Stream<Field> candidates() {
    return free.stream()
        .filter(each -> !each.is(Scale.GEOMETRY))
        .sorted(
            Comparator.comparing((Field each) -> !each.varies())
                .thenComparing(each -> each.unit().isPresent()));
  }

  private List<Field> withSeries(Field x) {
    if (request.color().isPresent() || Field.firstRepeat(List.of(x)).isEmpty()) {
      return withGivenSeries(x);
    }
    return take(candidates()
            .filter(Chooser::couldName)
            .filter(each -> Field.firstRepeat(List.of(x, each.asCategory())).isEmpty()))
        .map(series -> List.of(x, series.asCategory()))
        .orElse(List.of(x));
  }

  /// A second measure may tell rows apart by chance.
  private static boolean couldName(Field field) {
    return !field.is(Scale.NUMBER)
        || (field.isWholeWithoutUnit() && field.distinctCount() < field.values().size());
  }

  private List<Field> withGivenSeries(Field x) {
    return request.color().map(name -> List.of(x, plain(name).asCategory())).orElse(List.of(x));
  }

  private List<Field> scatterKeys() {
    return withGivenSeries(axis(request.x(), "x", each -> each.is(Scale.NUMBER)));
  }

  private List<Field> areaKeys() {
    if (request.y().isPresent()) {
      throw Refusal.of(INVALID_ARGUMENT, "A choropleth has no y.").next("Give its value as color.");
    }
    Field geometry =
        take(free.stream().filter(each -> each.is(Scale.GEOMETRY)))
            .orElseThrow(
                () ->
                    lacking("GEOMETRY column")
                        .next("Call zonal_stats with keep_geometry, or join ST_Read in run_sql."));
    return request
        .x()
        .map(this::plain)
        .or(
            () ->
                take(
                    Stream.concat(
                        candidates().filter(each -> each.is(Scale.CATEGORY)), candidates())))
        .map(names -> List.of(geometry, names.asCategory()))
        .orElse(List.of(geometry));
  }

  private Optional<Field> take(Stream<Field> choices) {
    Optional<Field> first = choices.findFirst();
    first.ifPresent(free::remove);
    return first;
  }

  private Field plain(String name) {
    Field field = named(name);
    if (field.is(Scale.GEOMETRY)) {
      throw Refusal.of(INVALID_ARGUMENT, "'%s' holds geometries.", name)
          .next("A choropleth draws them unasked.");
    }
    return field;
  }

  private Field named(String name) {
    return fields.stream()
        .filter(field -> field.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                lacking("column '%.100s'".formatted(name))
                    .suggesting(Spelling.closest(name, names())));
  }

  private Refusal lacking(String what) {
    return Refusal.of(
        INVALID_ARGUMENT,
        "%s has no %s. Its columns are: %s.",
        request.name(),
        what,
        String.join(", ", names()));
  }

  private List<String> names() {
    return fields.stream().map(Field::name).toList();
  }
}
