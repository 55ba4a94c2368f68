package dev.weir.semantic.ossie;

import static java.util.stream.Collectors.joining;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/// The rules that a model must meet by itself, whatever its tables hold.
public final class OssieRules {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,127}");
  private static final List<String> TOPICS =
      List.of("time", "grain", "missing values", "owner", "refresh", "classification");
  public static final int MOST_DATASETS = 64;
  public static final int MOST_FIELDS = 512;
  public static final int MOST_RELATIONSHIPS = 256;
  public static final int MOST_METRICS = 256;

  private OssieRules() {}

  public static void check(Ossie model, Findings findings) {
    checkIntroduction(model, findings);
    checkNames(
        "dataset",
        "",
        model.datasets().stream().map(Ossie.Dataset::name).toList(),
        MOST_DATASETS,
        findings);
    checkNames(
        "relationship",
        "",
        model.relationships().stream().map(Ossie.Relationship::name).toList(),
        MOST_RELATIONSHIPS,
        findings);
    checkNames(
        "metric",
        "",
        model.metrics().stream().map(Ossie.Metric::name).toList(),
        MOST_METRICS,
        findings);
    model.datasets().forEach(dataset -> checkDataset(dataset, findings));
    model.relationships().forEach(relationship -> checkRelationship(model, relationship, findings));
    for (Ossie.Metric metric : model.metrics()) {
      metric
          .snapshot()
          .filter(
              snapshot ->
                  model
                      .dataset(snapshot.dataset())
                      .flatMap(dataset -> dataset.field(snapshot.field()))
                      .isEmpty())
          .ifPresent(
              snapshot ->
                  findings.error(
                      "Metric '%s' is a snapshot over '%s', which is no DATASET.field of this"
                          + " model.",
                      metric.name(), snapshot.over()));
      if (metric.description().isEmpty()) {
        findings.error("Metric '%s' has no description.", metric.name());
      } else if (metric.unit().isEmpty()) {
        findings.warn(
            "Metric '%s' names no unit. End its description with, say, 'Unit: euro.'",
            metric.name());
      }
    }
  }

  /// Whether the model is small enough for the checks that compare each part with the others.
  public static boolean isWithinLimits(Ossie model) {
    return model.datasets().size() <= MOST_DATASETS
        && model.relationships().size() <= MOST_RELATIONSHIPS
        && model.metrics().size() <= MOST_METRICS
        && model.datasets().stream().allMatch(dataset -> dataset.fields().size() <= MOST_FIELDS);
  }

  private static void checkIntroduction(Ossie model, Findings findings) {
    if (model.name().isEmpty()) {
      findings.error("The model has no name.");
    }
    if (model.description().isEmpty()) {
      findings.error("The model has no description.");
    }
    String instructions = model.context().instructions().toLowerCase(Locale.ROOT);
    List<String> unsaid = TOPICS.stream().filter(topic -> !instructions.contains(topic)).toList();
    if (instructions.isEmpty()) {
      findings.error("The model has no ai_context.instructions, which tell agents how to use it.");
    } else if (!unsaid.isEmpty()) {
      findings.warn("The instructions say nothing of: %s.", String.join(", ", unsaid));
    }
    if (model.datasets().isEmpty()) {
      findings.error("The model has no datasets.");
    }
    if (model.metrics().isEmpty()) {
      findings.warn("The model has no metrics, so it answers no question.");
    }
  }

  private static void checkDataset(Ossie.Dataset dataset, Findings findings) {
    checkNames(
        "field",
        dataset.name() + ".",
        dataset.fields().stream().map(Ossie.Field::name).toList(),
        MOST_FIELDS,
        findings);
    if (dataset.fields().isEmpty()) {
      findings.error("Dataset '%s' has no fields.", dataset.name());
    }
    if (dataset.sourceParts().size() < 3 || dataset.sourceParts().contains("")) {
      findings.error(
          "Dataset '%s' has the source '%s'. Write three parts or more: lakehouse.NAMESPACE.TABLE.",
          dataset.name(), dataset.source());
    }
    if (dataset.description().isEmpty()) {
      findings.warn("Dataset '%s' has no description.", dataset.name());
    }
    List<String> undescribed =
        dataset.fields().stream()
            .filter(field -> field.description().isEmpty())
            .map(field -> dataset.name() + "." + field.name())
            .toList();
    if (!undescribed.isEmpty()) {
      findings.warn("These fields have no description: %s.", String.join(", ", undescribed));
    }
  }

  private static void checkRelationship(
      Ossie model, Ossie.Relationship relationship, Findings findings) {
    for (String end : List.of(relationship.from(), relationship.to())) {
      if (model.dataset(end).isEmpty()) {
        findings.error(
            "Relationship '%s' names the unknown dataset '%s'. The datasets are: %s.",
            relationship.name(),
            end,
            model.datasets().stream().map(Ossie.Dataset::name).collect(joining(", ")));
      }
    }
    if (relationship.fromColumns().isEmpty()
        || relationship.fromColumns().size() != relationship.toColumns().size()) {
      findings.error(
          "Relationship '%s' needs as many from_columns as to_columns, and at least one.",
          relationship.name());
    } else if (model
        .dataset(relationship.to())
        .filter(target -> !target.hasKey(relationship.toColumns()))
        .isPresent()) {
      findings.warn(
          "Queries will not follow relationship '%s': its to_columns are not the primary key or a"
              + " unique key of %s.",
          relationship.name(), relationship.to());
    }
  }

  private static void checkNames(
      String kind, String prefix, List<String> names, int most, Findings findings) {
    if (names.size() > most) {
      findings.error("There are %d %s%ss, and the limit is %d.", names.size(), prefix, kind, most);
    }
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (!NAME.matcher(name).matches()) {
        findings.error(
            "The %s '%s%.200s' needs a name of up to 128 letters, digits and '_', not starting with"
                + " a digit.",
            kind, prefix, name);
      } else if (!seen.add(name)) {
        findings.error("The %s '%s%s' is repeated.", kind, prefix, name);
      }
    }
  }
}
