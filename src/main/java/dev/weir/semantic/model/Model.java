package dev.weir.semantic.model;

import static dev.weir.semantic.expression.SemanticCode.INVALID_MODEL;
import static dev.weir.semantic.expression.SemanticCode.METRIC_UNANCHORED;
import static dev.weir.semantic.expression.SemanticCode.UNKNOWN_FIELD;
import static dev.weir.semantic.expression.SemanticCode.UNKNOWN_METRIC;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.weir.engine.Engine;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.expression.Expression.Name;
import dev.weir.semantic.expression.Expression.Window;
import dev.weir.semantic.expression.Fold;
import dev.weir.semantic.expression.Formulas;
import dev.weir.semantic.expression.Parsed;
import dev.weir.semantic.ossie.Extras;
import dev.weir.semantic.ossie.Formula;
import dev.weir.semantic.ossie.Ossie;
import dev.weir.semantic.ossie.Ossie.Dataset;
import dev.weir.semantic.ossie.Ossie.Field;
import dev.weir.semantic.ossie.Ossie.Metric;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/// A model with its formulas parsed. It knows nothing of any table's state, so it is kept for as
/// long as it is not published anew.
public final class Model {
  /// Each use of a field repeats its formula, so a short metric could stand for a vast one.
  private static final int LONGEST_WRITTEN_OUT = 200_000;

  /// A field of a dataset.
  public record Dimension(Dataset dataset, Field field) {
    public String name() {
      return dataset.name() + "." + field.name();
    }
  }

  private final Ossie document;
  private final Ossie offered;
  private final Map<Formulas.Text, Parsed> formulas;
  private final JoinGraph joins;

  /// By a field's name in any case, the length of its formula: the longest, if several have that
  /// name.
  private final Map<String, Integer> fieldLengths;

  /// By the metric's name. A refusal is worked out anew each time.
  private final Map<String, Expression> checkedMetrics;

  private Model(Ossie document, Map<Formulas.Text, Parsed> formulas) {
    this.document = document;
    this.formulas = formulas;
    this.joins = new JoinGraph(document);
    this.offered = document;
    this.checkedMetrics = new ConcurrentHashMap<>();
    this.fieldLengths = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    document.datasets().stream()
        .flatMap(dataset -> dataset.fields().stream())
        .forEach(
            field -> fieldLengths.merge(field.name(), field.formula().text().length(), Math::max));
  }

  private Model(Model whole, Ossie offered) {
    this.document = whole.document;
    this.formulas = whole.formulas;
    this.joins = whole.joins;
    this.offered = offered;
    this.checkedMetrics = whole.checkedMetrics;
    this.fieldLengths = whole.fieldLengths;
  }

  public static Model compile(Ossie document, Engine engine)
      throws IOException, InterruptedException {
    Stream<Formula> fields =
        document.datasets().stream()
            .flatMap(dataset -> dataset.fields().stream())
            .map(Field::formula);
    return new Model(
        document,
        Formulas.parse(
            engine,
            Stream.concat(fields, document.metrics().stream().map(Metric::formula))
                .map(Model::text)
                .toList()));
  }

  public Ossie document() {
    return document;
  }

  /// The same model, for a caller who may name these dimensions and no other field.
  public Model offering(Set<String> dimensions) {
    return new Model(this, document.showingOnly(dimensions));
  }

  /// The document as the caller may know it.
  public Ossie offered() {
    return offered;
  }

  public JoinGraph joins() {
    return joins;
  }

  public Dataset dataset(String name) {
    return document
        .dataset(name)
        .orElseThrow(
            () -> {
              List<String> names = document.datasets().stream().map(Dataset::name).toList();
              return Refusal.of(
                      UNKNOWN_FIELD, "Model '%s' has no dataset '%s'.", document.name(), name)
                  .suggesting(Spelling.closest(name, names))
                  .next("Its datasets are: %s.", String.join(", ", names));
            });
  }

  public Metric metric(String name) {
    return document.metrics().stream()
        .filter(metric -> metric.name().equals(name))
        .findFirst()
        .orElseThrow(
            () -> {
              List<String> names = document.metrics().stream().map(Metric::name).toList();
              Stream<String> bySynonym =
                  document.metrics().stream()
                      .filter(
                          metric ->
                              metric.context().synonyms().stream().anyMatch(name::equalsIgnoreCase))
                      .map(Metric::name);
              return Refusal.of(
                      UNKNOWN_METRIC, "Model '%s' has no metric '%s'.", document.name(), name)
                  .suggesting(
                      Stream.concat(bySynonym, Spelling.closest(name, names).stream())
                          .distinct()
                          .toList())
                  .next(
                      "Its metrics are: %s.", names.isEmpty() ? "none" : String.join(", ", names));
            });
  }

  /// The dimension that a caller names as `DATASET.field`.
  public Dimension dimension(String name) {
    int dot = name.indexOf('.');
    String fieldName = name.substring(dot + 1);
    Optional<Dataset> dataset = offered.dataset(name.substring(0, Math.max(dot, 0)));
    Optional<Field> field =
        dataset.stream()
            .flatMap(each -> each.dimensions().stream())
            .filter(each -> each.name().equals(fieldName))
            .findFirst();
    if (field.isPresent()) {
      return new Dimension(dataset(dataset.orElseThrow().name()), field.get());
    }
    List<Dimension> all =
        offered.datasets().stream()
            .flatMap(
                each -> each.dimensions().stream().map(dimension -> new Dimension(each, dimension)))
            .toList();
    List<String> meant =
        dot < 0
            ? all.stream()
                .filter(each -> each.field().name().equalsIgnoreCase(name))
                .map(Dimension::name)
                .limit(5)
                .toList()
            : Spelling.closest(name, all.stream().map(Dimension::name).toList());
    Refusal unknown =
        Refusal.of(UNKNOWN_FIELD, "Model '%s' has no dimension '%s'.", document.name(), name)
            .suggesting(meant);
    throw dataset.isPresent()
        ? unknown.next(
            "The dimensions of %s are: %s.",
            dataset.get().name(),
            dataset.get().dimensions().stream().map(Field::name).collect(joining(", ")))
        : unknown.next(
            "Write DATASET.field, with one of: %s.",
            document.datasets().stream().map(Dataset::name).collect(joining(", ")));
  }

  /// A field's formula, over the columns of its own table.
  public Expression formula(Dataset dataset, Field field) {
    String owner = "Field '" + dataset.name() + "." + field.name() + "'";
    Expression formula = parsed(field.formula()).orRefuse(owner);
    if (!formula.find(Aggregate.class).isEmpty()) {
      throw Refusal.of(
          INVALID_MODEL, "%s has an aggregate without OVER, which only a metric may have.", owner);
    }
    for (Window window : formula.find(Window.class)) {
      if (!window
          .withChildren(child -> child.replace(Window.class, _ -> new Expression.Measure(0)))
          .equals(window)) {
        throw Refusal.of(INVALID_MODEL, "%s has one window inside another.", owner);
      }
    }
    return formula;
  }

  /// A metric's formula: arithmetic and windows over aggregates.
  public Expression formula(Metric metric) {
    return checkedMetrics.computeIfAbsent(metric.name(), _ -> check(metric));
  }

  private Expression check(Metric metric) {
    Expression formula = parsed(metric.formula()).orRefuse("Metric '" + metric.name() + "'");
    if (formula.find(Name.class).stream()
            .mapToLong(name -> fieldLengths.getOrDefault(name.parts().getLast(), 0))
            .sum()
        > LONGEST_WRITTEN_OUT) {
      throw Refusal.of(
              CommonCode.TOO_LARGE,
              "With its fields written out, metric '%s' has over %,d characters.",
              metric.name(),
              LONGEST_WRITTEN_OUT)
          .next("The model's author must simplify it.");
    }
    List<Aggregate> aggregates = formula.find(Aggregate.class);
    Expression rest = formula.replace(Aggregate.class, _ -> new Expression.Measure(0));
    List<Name> loose = rest.replace(Window.class, Window::call).find(Name.class);
    if (aggregates.isEmpty() || !loose.isEmpty()) {
      throw Refusal.of(
              INVALID_MODEL,
              "Metric '%s' is no aggregate%s.",
              metric.name(),
              loose.isEmpty() ? "" : ": it reads " + loose.getFirst() + " outside one")
          .next("Write, say, SUM(DATASET.field).");
    }
    for (Aggregate aggregate : aggregates) {
      Expression inside =
          aggregate.mapChildren(
              child -> child.replace(Aggregate.class, _ -> new Expression.Measure(0)));
      if (!inside.find(Expression.Measure.class).isEmpty()
          || !aggregate.find(Window.class).isEmpty()) {
        throw Refusal.of(
            INVALID_MODEL,
            "Metric '%s' has an aggregate or a window inside an aggregate.",
            metric.name());
      }
    }
    return formula;
  }

  /// The datasets over whose rows a metric's aggregates run. There are none for `COUNT(*)`, which
  /// borrows one.
  public SequencedSet<Dataset> homes(Metric metric) {
    SequencedSet<Dataset> homes = new LinkedHashSet<>();
    formula(metric)
        .find(Aggregate.class)
        .forEach(aggregate -> home(metric, aggregate).ifPresent(homes::add));
    return homes;
  }

  /// The homes of all the metrics that can be used, or else the only dataset.
  public List<Dataset> homes() {
    if (document.datasets().size() == 1) {
      return document.datasets();
    }
    SequencedSet<Dataset> homes = new LinkedHashSet<>();
    for (Metric metric : document.metrics()) {
      try {
        homes.addAll(homes(metric));
      } catch (Refusal _) {
        // Asking for that metric gives the cause.
      }
    }
    return List.copyOf(homes);
  }

  /// Of the datasets that an aggregate reads, the one that reaches the others many-to-one.
  public Optional<Dataset> home(Metric metric, Aggregate aggregate) {
    List<Dataset> read =
        aggregate.find(Name.class).stream()
            .flatMap(name -> qualifier(metric, name).stream())
            .distinct()
            .toList();
    List<Dataset> homes =
        read.stream()
            .filter(
                home -> read.stream().allMatch(other -> joins.reaches(home.name(), other.name())))
            .toList();
    if (!read.isEmpty() && homes.size() != 1) {
      throw Refusal.of(
              METRIC_UNANCHORED,
              "One aggregate of metric '%s' reads %s, and no single one of them leads to the others"
                  + " many-to-one.",
              metric.name(),
              read.stream().map(Dataset::name).collect(joining(" and ")))
          .next("The model's author must aggregate each dataset by itself.");
    }
    return homes.stream().findFirst();
  }

  /// The dataset that a name in a metric starts with; empty for a bare name.
  public Optional<Dataset> qualifier(Metric metric, Name name) {
    if (name.parts().size() == 1) {
      return Optional.empty();
    }
    return Optional.of(
        Lookup.find(name.parts().getFirst(), document.datasets(), Dataset::name)
            .orElseThrow(
                () ->
                    Refusal.of(
                        INVALID_MODEL,
                        "Metric '%s' reads %s, but there is no dataset '%s'.",
                        metric.name(),
                        name,
                        name.parts().getFirst())));
  }

  /// Whether the metric of a group is the sum of the metrics of its parts.
  public boolean isAdditive(Metric metric) {
    return metric.snapshot().isEmpty()
        && formula(metric) instanceof Aggregate aggregate
        && !aggregate.isDistinct()
        && (aggregate.function() == Fold.SUM || aggregate.function() == Fold.COUNT);
  }

  public boolean isCount(Metric metric) {
    return formula(metric) instanceof Aggregate aggregate
        && Set.of(Fold.COUNT, Fold.COUNT_IF, Fold.APPROX_COUNT_DISTINCT)
            .contains(aggregate.function());
  }

  /// The snapshot that binds a metric's aggregates over `home`. In stock over sales it binds the
  /// stock alone.
  public Optional<Extras.Snapshot> snapshot(Metric metric, Dataset home) {
    return metric
        .snapshot()
        .filter(
            snapshot -> {
              Dataset over = dataset(snapshot.dataset());
              Collection<Dataset> homes = homes(metric).isEmpty() ? List.of(home) : homes(metric);
              List<Dataset> bound =
                  homes.contains(over)
                      ? List.of(over)
                      : homes.stream()
                          .filter(each -> joins.reaches(each.name(), over.name()))
                          .toList();
              if (bound.isEmpty()) {
                throw Refusal.of(
                    INVALID_MODEL,
                    "Metric '%s' is a snapshot over %s, which its rows do not lead to.",
                    metric.name(),
                    snapshot.over());
              }
              return bound.contains(home);
            });
  }

  private Parsed parsed(Formula formula) {
    return requireNonNull(formulas.get(text(formula)));
  }

  private static Formulas.Text text(Formula formula) {
    return new Formulas.Text(
        formula.text(), formula.isInOssieSql() ? Formulas.Nulls.LARGEST : Formulas.Nulls.LAST);
  }
}
