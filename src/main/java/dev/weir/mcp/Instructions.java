package dev.weir.mcp;

import static java.util.stream.Collectors.joining;

import dev.weir.tool.Toolset;
import java.util.Collection;
import java.util.stream.Stream;

/// What an agent is told about the server before it sees any tool.
public final class Instructions {
  private static final String OPENING =
      """
      Weir answers questions from this organisation's data, within your rights. A refusal says what \
      was wrong and what would work: follow it. Pass on any warning in an answer.\
      """;

  public static final String FOR_ADMINISTRATORS =
"""
Administers Weir: teams, users and their roles, databases and shares. Start with get_overview. \
Arguments named team, database, user and share take ids, which the list tools give. No tool here \
returns a table's rows. Ask the user before you delete, revoke or move anything. A refusal says \
what was wrong and what would work.\
""";

  private Instructions() {}

  public static String about(Collection<Toolset> toolsets) {
    Stream<String> parts =
        Stream.of(
                Toolset.SEMANTIC, Toolset.DATASETS, Toolset.CATALOG, Toolset.GRIDS, Toolset.SCRATCH)
            .filter(toolsets::contains)
            .map(toolset -> about(toolset, toolsets));
    return Stream.concat(Stream.of(OPENING), parts).collect(joining("\n\n"));
  }

  private static String about(Toolset toolset, Collection<Toolset> all) {
    return switch (toolset) {
      case SEMANTIC ->
          """
          Business numbers: find a model with list_semantic_models, read its metrics and dimensions \
          with describe_semantic_model, then ask for them by name with query_semantic_model. Before \
          filtering on a value, get its exact spelling from list_dimension_values.\
          """;
      case DATASETS ->
"""
Datasets: read the data catalog first, then get a dataset's results with selections by \
option id. After selecting in a parameter whose trigger_refresh is true, get the dataset's \
parameters for the options below it. For totals use sql_query, never one page.\
""";
      case CATALOG ->
          """
          Tables: list_databases gives the database ids that other tools take. Go on with \
          list_namespaces, list_tables and describe_table. preview_rows shows a sample: never compute \
          totals from it.\
          """;
      case GRIDS ->
          """
          Gridded data (Zarr, GeoTIFF, NetCDF): find it with list_files and read its axes and units \
          with describe_dataset. Call estimate_cost before a large read. read_region reads a box, \
          zonal_stats summarises by polygon, and extract_point_timeseries follows points through time.\
          """;
      case SCRATCH ->
          """
          Every answer with rows is also a table: you get its first rows and a table_handle. Name \
          handles in run_sql to join, filter or reshape them, draw them with show_chart, and use \
          export_table to give the user a file. run_sql cannot read source tables.\
          """
              + (all.contains(Toolset.SEMANTIC)
                  ? " Only the semantic tools give governed numbers: for another total or grouping,"
                      + " ask query_semantic_model again rather than summing or averaging its"
                      + " rows."
                  : "");
      case MANAGE, ADMIN -> throw new IllegalArgumentException("Its tools explain themselves");
    };
  }
}
