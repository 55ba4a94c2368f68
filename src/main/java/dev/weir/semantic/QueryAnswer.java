package dev.weir.semantic;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.weir.engine.Sql;
import dev.weir.lakehouse.LakeTable;
import dev.weir.lakehouse.TableName;
import dev.weir.semantic.ossie.Ossie;
import dev.weir.semantic.plan.Grain;
import dev.weir.semantic.plan.Plan;
import dev.weir.semantic.plan.Planned;
import dev.weir.semantic.plan.Question;
import dev.weir.table.Value;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// The answer of `query_semantic_model`.
record QueryAnswer(
    ModelId model,
    List<Heading> columns,
    List<List<Value>> rows,
    int rowCount,
    boolean truncated,
    List<MetricNote> metrics,
    Map<String, List<String>> joinPaths,
    String sql,
    List<Value> params,
    Value dataAsOf,
    List<SnapshotRead> snapshots,
    String timeZone,
    @JsonProperty("table_handle") String tableHandle,
    List<String> warnings) {
  /// Without a handle as yet.
  static QueryAnswer of(
      ModelId model,
      Planned planned,
      List<List<Value>> rows,
      boolean isTruncated,
      Sql sql,
      ZoneId zone,
      List<String> warnings) {
    Map<String, List<String>> paths = new LinkedHashMap<>();
    planned.dimensions().forEach(dimension -> paths.put(dimension.name(), dimension.path()));
    return new QueryAnswer(
        model,
        Stream.concat(
                planned.dimensions().stream().map(DimensionHeading::of),
                planned.metrics().stream().map(MetricHeading::of))
            .toList(),
        rows,
        rows.size(),
        isTruncated,
        planned.metrics().stream().map(MetricNote::of).distinct().toList(),
        paths,
        sql.text(),
        sql.parameters(),
        Questions.dataAsOf(planned.plan()),
        planned
            .plan()
            .sides()
            .flatMap(Plan.Side::sources)
            .map(source -> SnapshotRead.of(source.table()))
            .distinct()
            .toList(),
        zone.getId(),
        "",
        Stream.concat(planned.warnings().stream(), warnings.stream()).toList());
  }

  Map<String, String> units() {
    Map<String, String> units = new HashMap<>();
    for (Heading column : columns) {
      if (column instanceof MetricHeading metric) {
        metric.unit().ifPresent(unit -> units.put(metric.name(), unit));
      }
    }
    return units;
  }

  QueryAnswer keptAs(String handle, List<String> moreWarnings) {
    return new QueryAnswer(
        model,
        columns,
        rows,
        rowCount,
        truncated,
        metrics,
        joinPaths,
        sql,
        params,
        dataAsOf,
        snapshots,
        timeZone,
        handle,
        Stream.concat(warnings.stream(), moreWarnings.stream()).toList());
  }

  /// The state of a table that the answer rests on. One that was never written has no id.
  record SnapshotRead(TableName table, Optional<String> snapshotId) {
    static SnapshotRead of(LakeTable table) {
      return new SnapshotRead(
          table.name(), table.snapshotId().stream().mapToObj(Long::toString).findFirst());
    }
  }

  sealed interface Heading {}

  record DimensionHeading(
      String name,
      String kind,
      String dataset,
      String field,
      String label,
      List<String> via,
      String type,
      Optional<Grain> grain,
      String description)
      implements Heading {
    static Heading of(Planned.Grouping grouping) {
      Ossie.Field field = grouping.dimension().field();
      String label =
          field.name().replace('_', ' ')
              + grouping.grain().map(grain -> " (" + grain.label() + ")").orElse("");
      return new DimensionHeading(
          grouping.name(),
          "dimension",
          grouping.dimension().dataset().name(),
          field.name(),
          label,
          grouping.path(),
          grouping.type(),
          grouping.grain(),
          field.description());
    }
  }

  record MetricHeading(
      String name,
      String kind,
      String label,
      Optional<String> unit,
      boolean additive,
      String description)
      implements Heading {
    static Heading of(Planned.Measuring measuring) {
      Ossie.Metric metric = measuring.metric();
      Optional<Question.Kind> kind = measuring.calculation().map(Question.Calculation::kind);
      String label =
          (metric.name() + kind.map(each -> " (" + each.label() + ")").orElse(""))
              .replace('_', ' ');
      Optional<String> unit =
          kind.equals(Optional.of(Question.Kind.SHARE_OF_TOTAL))
              ? Optional.of("fraction")
              : metric.unit();
      return new MetricHeading(
          measuring.name(), "metric", label, unit, measuring.isAdditive(), metric.description());
    }
  }

  record MetricNote(
      String name,
      String description,
      String expression,
      Optional<String> unit,
      Optional<String> dataset) {
    static MetricNote of(Planned.Measuring measuring) {
      Ossie.Metric metric = measuring.metric();
      return new MetricNote(
          metric.name(),
          metric.description(),
          metric.formula().text(),
          metric.unit(),
          Questions.onlyHome(measuring.homes()));
    }
  }
}
