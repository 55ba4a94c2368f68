package dev.weir.fuzz;

import static dev.weir.fuzz.Samples.bundles;
import static dev.weir.fuzz.Samples.files;
import static dev.weir.fuzz.Samples.strings;
import static dev.weir.fuzz.Samples.texts;
import static java.util.stream.Stream.concat;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/// What is fuzzed. [Readers] feeds an input to each.
enum Parser {
  CODECS,
  ZARR,
  TIFF,
  NETCDF,
  STAC,
  FEATURES,
  GEOPARQUET,
  CRS,
  TEMPLATES,
  SQL_TEXT,
  FORMULAS,
  POLARS_SQL,
  TABLE_FILES,
  WORKBOOKS,
  PARQUET_FOOTERS;

  static final List<Parser> ALL = List.of(values());

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /// The usual samples, then those in its own folder, where any input that once broke it is kept.
  List<byte[]> samples() throws IOException {
    Stream<byte[]> usual =
        switch (this) {
          case CODECS -> files("cases/encodings/**.zarr/{0.0.0,c/0/0/0}");
          case ZARR -> bundles("cases/**.zarr");
          case TIFF -> bundles("cases/**.tif");
          case NETCDF -> bundles("cases/**.nc");
          case STAC -> bundles("cases/encodings/data/*.json");
          case FEATURES -> bundles("{cases,dev/weir/grids}/**.{shp,fgb,geojson,zip}");
          case GEOPARQUET -> bundles("dev/weir/grids/**.parquet");
          case CRS ->
              concat(files("**.prj"), strings("cases/**/zarr.json", "(?:wkt2?|code)\": ", 30));
          case TEMPLATES ->
              concat(files("cases/**.sql"), strings("**/template/outputs.jsonl", "(?m)^\\[", 100));
          case SQL_TEXT ->
              concat(files("cases/**.sql"), strings("cases/**.jsonl", "\"sql\": ?", 30));
          case FORMULAS -> texts("cases/**.yaml", "expression: \"?([^\\n\"{}]{8,})", 30);
          case POLARS_SQL -> strings("**/polars/answers.jsonl", "\"query\":", 40);
          case TABLE_FILES -> files("cases/**.csv").filter(file -> file.length < 2000);
          case WORKBOOKS -> Stream.empty();
          case PARQUET_FOOTERS -> files("**.parquet");
        };
    return concat(
            usual.filter(sample -> sample.length <= Samples.LARGEST),
            files("dev/weir/fuzz/" + label() + "/*"))
        .toList();
  }
}
