package dev.weir.grids.tools;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import dev.weir.grids.Bbox;
import dev.weir.grids.GridRequest;
import dev.weir.grids.TimeWindow;
import dev.weir.grids.Unpacking;
import dev.weir.scratch.TableSource;
import dev.weir.table.Column;
import dev.weir.table.Rows;
import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The table functions through which `run_sql` reads grids.
public record GridFunctions(GridReader reader) {
  private static final List<String> WINDOW_ARGUMENTS =
      List.of(
          "lon_min",
          "lon_max",
          "lat_min",
          "lat_max",
          "time_min",
          "time_max",
          "asset",
          "pins",
          "nodata",
          "mosaic");
  private static final Pattern PIN = Pattern.compile("\\s*([^=]*[^=\\s])\\s*=\\s*(\\d{1,9})\\s*");

  public List<TableSource> sources() {
    return List.of(
        new TableSource(
            "read_geo",
            (call, arguments, warn) -> {
              GridReader.Read read =
                  reader.window(call, request("read_geo", arguments, WINDOW_ARGUMENTS));
              read.warnings().forEach(warn);
              return read.table();
            }),
        new TableSource(
            "plan_read_geo",
            (_, arguments, _) -> plan(request("plan_read_geo", arguments, WINDOW_ARGUMENTS))),
        new TableSource(
            "read_zarr_metadata",
            (_, arguments, _) ->
                metadata(request("read_zarr_metadata", arguments, List.of("asset")))));
  }

  private Table plan(GridRequest request) throws IOException, InterruptedException {
    GridReader.Cost cost = reader.estimate(request);
    return new Rows(
        List.of(new Column("total_chunks", "BIGINT"), new Column("total_bytes", "BIGINT")),
        List.of(List.of(Value.of(cost.totalChunks()), Value.of(cost.totalBytes()))));
  }

  private Table metadata(GridRequest request) throws IOException, InterruptedException {
    return new Rows(
        Stream.of("array_shape", "chunk_shape", "data_type", "crs", "name")
            .map(name -> new Column(name, "VARCHAR"))
            .toList(),
        reader.describe(request).stream()
            .map(
                grid ->
                    Stream.of(
                            grid.arrayShape(),
                            grid.chunkShape(),
                            grid.dataType(),
                            grid.crs(),
                            grid.name())
                        .map(text -> text.isEmpty() ? Value.NULL : Value.of(text))
                        .toList())
            .toList());
  }

  private static GridRequest request(
      String function, TableSource.Arguments arguments, List<String> known) {
    if (arguments.positional().size() != 1
        || !(arguments.positional().getFirst() instanceof Value.Text(String uri))) {
      throw Refusal.of(
          INVALID_ARGUMENT,
          "%s takes the grid's uri as text, then only named arguments, as asset := 'red'.",
          function);
    }
    for (String name : arguments.named().keySet()) {
      if (!known.contains(name)) {
        throw Refusal.of(
            INVALID_ARGUMENT,
            "%s has no argument '%s'. It has: %s.",
            function,
            name,
            String.join(", ", known));
      }
    }
    Function<String, Optional<String>> text =
        name ->
            Optional.ofNullable(arguments.named().get(name))
                .filter(value -> !value.isNull())
                .map(Value::text);
    Function<String, Optional<Double>> number =
        name ->
            text.apply(name)
                .map(
                    each ->
                        Unpacking.number(each)
                            .orElseThrow(
                                () ->
                                    Refusal.of(
                                        INVALID_ARGUMENT,
                                        "%s must be a number, not '%s'.",
                                        name,
                                        each))
                            .doubleValue());
    boolean mosaic =
        text.apply("mosaic")
            .map(
                each ->
                    switch (each) {
                      case "true" -> true;
                      case "false" -> false;
                      default ->
                          throw Refusal.of(INVALID_ARGUMENT, "mosaic must be true or false.");
                    })
            .orElse(false);
    return GridRequest.of(
            uri,
            text.apply("asset"),
            Optional.of(new TimeWindow(text.apply("time_min"), text.apply("time_max"))),
            Map.of(),
            number.apply("nodata"),
            mosaic)
        .within(box(number))
        .pinned(text.apply("pins").map(GridFunctions::pins).orElse(Map.of()));
  }

  /// A side that is left out is open.
  private static Optional<Bbox> box(Function<String, Optional<Double>> number) {
    if (WINDOW_ARGUMENTS.subList(0, 4).stream().map(number).allMatch(Optional::isEmpty)) {
      return Optional.empty();
    }
    return Optional.of(
        new Bbox(
            number.apply("lon_min").orElse(Double.NEGATIVE_INFINITY),
            number.apply("lat_min").orElse(Double.NEGATIVE_INFINITY),
            number.apply("lon_max").orElse(Double.POSITIVE_INFINITY),
            number.apply("lat_max").orElse(Double.POSITIVE_INFINITY)));
  }

  private static Map<String, Integer> pins(String text) {
    Map<String, Integer> pins = new LinkedHashMap<>();
    for (String each : text.isBlank() ? new String[0] : text.split(",", -1)) {
      Matcher pin = PIN.matcher(each);
      if (!pin.matches() || pins.put(pin.group(1), Integer.parseInt(pin.group(2))) != null) {
        throw Refusal.of(
            INVALID_ARGUMENT,
            "pins must give one index for each dimension that it names, as 'time=0,level=2', not"
                + " '%s'.",
            text);
      }
    }
    return pins;
  }
}
