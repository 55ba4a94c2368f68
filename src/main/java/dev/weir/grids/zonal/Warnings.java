package dev.weir.grids.zonal;

import dev.weir.grids.Crs;
import dev.weir.grids.Selection;
import dev.weir.grids.vector.Features;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/// What a caller should know about an answer that its numbers do not show.
final class Warnings {
  /// Why a feature has no value.
  private enum Gap {
    NO_GEOMETRY("no geometry, or one without area"),
    UNPLACEABLE("part of it lies where the grid's CRS does not reach"),
    OFF_THE_GRID("off the grid"),
    NO_CENTRE(
        "smaller than a cell, or too narrow to hold a cell's centre. Use all_touched or"
            + " area_weighted"),
    ALL_MISSING("all of the cells there are missing");

    private final String cause;

    Gap(String cause) {
      this.cause = cause;
    }
  }

  private Warnings() {}

  static List<String> of(
      Features features,
      Selection selection,
      Layers layers,
      Placement placement,
      Figures figures,
      Convention convention) {
    List<String> warnings = new ArrayList<>(selection.warnings());
    Optional<Crs> crs = selection.grid().plane().crs();
    if (crs.isEmpty()) {
      warnings.add(
          "The grid declares no CRS, so the polygons' coordinates were taken to be in its own"
              + " units.");
    } else if (features.crs().isEmpty()) {
      warnings.add(
          "The polygons declare no CRS, so they were taken to be in the grid's, %s."
              .formatted(crs.orElseThrow().label()));
    }
    if (layers.pooledCount() > 1) {
      warnings.add(
          "Each row pools %d time steps. Give by: [\"time\"] for a row per step, or narrow time."
              .formatted(layers.pooledCount()));
    }
    count(placement, feature -> placement.finding(feature) == ZoneMaker.Finding.REPAIRED)
        .ifPresent(
            some ->
                warnings.add(
                    "An invalid polygon was repaired for %s. A bow tie keeps both lobes, and overlapping parts are united."
                        .formatted(some)));
    if (selection.combinations() > 0) {
      for (Gap gap : Gap.values()) {
        count(
                placement,
                feature ->
                    !figures.hasValue(feature)
                        && gap(feature, placement, figures, convention) == gap)
            .ifPresent(some -> warnings.add("No value for %s: %s.".formatted(some, gap.cause)));
      }
    }
    return warnings;
  }

  private static Gap gap(int feature, Placement placement, Figures figures, Convention convention) {
    if (placement.zone(feature).ringCount() == 0) {
      return placement.finding(feature) == ZoneMaker.Finding.UNPLACEABLE
          ? Gap.UNPLACEABLE
          : Gap.NO_GEOMETRY;
    }
    if (figures.hasCells(feature)) {
      return Gap.ALL_MISSING;
    }
    return convention == Convention.CENTROID && placement.tileCount(feature) > 0
        ? Gap.NO_CENTRE
        : Gap.OFF_THE_GRID;
  }

  /// Such as "3 of 8 features (the first is number 2)", counting from 1.
  private static Optional<String> count(Placement placement, IntPredicate isMeant) {
    int[] meant = IntStream.range(0, placement.zoneCount()).filter(isMeant).toArray();
    return meant.length == 0
        ? Optional.empty()
        : Optional.of(
            "%d of %d features (%snumber %d)"
                .formatted(
                    meant.length,
                    placement.zoneCount(),
                    meant.length > 1 ? "the first is " : "",
                    meant[0] + 1));
  }
}
