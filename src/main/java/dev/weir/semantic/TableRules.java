package dev.weir.semantic;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.expression.Expression.Name;
import dev.weir.semantic.model.Lookup;
import dev.weir.semantic.model.Model;
import dev.weir.semantic.model.Tables;
import dev.weir.semantic.ossie.Datatype;
import dev.weir.semantic.ossie.Findings;
import dev.weir.semantic.ossie.Ossie;
import dev.weir.semantic.ossie.Ossie.Dataset;
import dev.weir.semantic.ossie.Ossie.Field;
import dev.weir.semantic.ossie.Ossie.Metric;
import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// The rules that hold a model's names and formulas against the columns of its tables.
final class TableRules {
  private final Tables tables;
  private final Model model;
  private final Findings findings;

  private TableRules(Tables tables, Findings findings) {
    this.tables = tables;
    this.model = tables.model();
    this.findings = findings;
  }

  static void check(Tables tables, Findings findings) {
    TableRules rules = new TableRules(tables, findings);
    Ossie document = tables.model().document();
    document.datasets().forEach(rules::checkDataset);
    for (Ossie.Relationship relationship : document.relationships()) {
      String owner = "Relationship '" + relationship.name() + "'";
      document
          .dataset(relationship.from())
          .ifPresent(dataset -> rules.checkColumns(owner, dataset, relationship.fromColumns()));
      document
          .dataset(relationship.to())
          .ifPresent(dataset -> rules.checkColumns(owner, dataset, relationship.toColumns()));
      attempt(() -> rules.mismatches(relationship), _ -> {})
          .orElse(List.of())
          .forEach(why -> findings.warn("%s", why));
    }
    document
        .metrics()
        .forEach(
            metric -> problem(tables, metric).ifPresent(problem -> findings.warn("%s", problem)));
  }

  /// Why no question could use a metric.
  static Optional<String> problem(Tables tables, Metric metric) {
    Model model = tables.model();
    try {
      for (Aggregate aggregate : model.formula(metric).find(Aggregate.class)) {
        Optional<Dataset> home = model.home(metric, aggregate);
        for (Name name : aggregate.find(Name.class)) {
          model
              .qualifier(metric, name)
              .or(() -> home)
              .ifPresent(
                  dataset -> {
                    Expression _ =
                        tables.fieldOrColumn(
                            dataset, name.withoutQualifier(), "", "Metric '" + metric.name() + "'");
                  });
        }
      }
      return Optional.empty();
    } catch (Refusal refusal) {
      String message = refusal.getMessage();
      return Optional.of(
          message.contains("'" + metric.name() + "'")
              ? message
              : "Metric '" + metric.name() + "' cannot be used. " + message);
    }
  }

  /// The result of a step, or nothing once `onRefusal` has been told why not.
  @CanIgnoreReturnValue
  static <T> Optional<T> attempt(Supplier<T> step, Consumer<String> onRefusal) {
    try {
      return Optional.of(step.get());
    } catch (Refusal refusal) {
      onRefusal.accept(refusal.getMessage());
      return Optional.empty();
    }
  }

  private void checkDataset(Dataset dataset) {
    boolean isReadable = isReadable(dataset);
    if (!isReadable) {
      findings.warn(
          "Dataset '%s' reads the table %s, which is missing or not readable, so its columns were"
              + " not checked.",
          dataset.name(), dataset.source());
    }
    for (Field field : dataset.fields()) {
      Optional<Expression> formula =
          attempt(() -> model.formula(dataset, field), why -> findings.warn("%s", why));
      boolean isBare = formula.filter(Name.class::isInstance).isPresent();
      if (formula.isPresent() && isReadable) {
        attempt(
            () -> tables.field(dataset, field, ""),
            isBare ? why -> findings.error("%s", why) : why -> findings.warn("%s", why));
      }
      if (!isBare
          && field.isMarkedDimension()
          && field.isTime()
          && field.datatype().filter(Datatype::hasDay).isEmpty()) {
        findings.warn(
            "Field '%s.%s' is a computed time dimension. Give it the datatype Date, DateTime or"
                + " DateTimeTz.",
            dataset.name(), field.name());
      }
    }
    Stream.concat(Stream.of(dataset.primaryKey()), dataset.uniqueKeys().stream())
        .forEach(key -> checkColumns("A key of dataset '" + dataset.name() + "'", dataset, key));
  }

  /// Text beside anything else joins only by conversion, which a single odd value would fail.
  private List<String> mismatches(Ossie.Relationship relationship) {
    List<String> found = new ArrayList<>();
    for (int index = 0;
        index < Math.min(relationship.fromColumns().size(), relationship.toColumns().size());
        index++) {
      String from =
          storedType(model.dataset(relationship.from()), relationship.fromColumns().get(index));
      String to = storedType(model.dataset(relationship.to()), relationship.toColumns().get(index));
      if (!from.isEmpty() && !to.isEmpty() && from.equals("string") != to.equals("string")) {
        found.add(
            "Relationship '%s' joins %s (%s) to %s (%s), so the text is converted, and a question fails if it cannot be. Load both as one type."
                .formatted(
                    relationship.name(),
                    relationship.fromColumns().get(index),
                    from,
                    relationship.toColumns().get(index),
                    to));
      }
    }
    return found;
  }

  /// Empty for a computed field.
  private String storedType(Dataset dataset, String name) {
    return tables.fieldOrColumn(dataset, List.of(name), "", "") instanceof Expression.Stored stored
        ? Tables.resolve(tables.table(dataset), stored)
            .map(column -> column.type().toString())
            .orElse("")
        : "";
  }

  private void checkColumns(String owner, Dataset dataset, List<String> names) {
    for (String name : names) {
      boolean isField = Lookup.find(name, dataset.fields(), Field::name).isPresent();
      if (!isField
          && attempt(() -> tables.fieldOrColumn(dataset, List.of(name), "", owner), _ -> {})
              .isEmpty()) {
        findings.error(
            "%s names '%s', which is not a field of %s, nor a column of its table.",
            owner, name, dataset.name());
      }
    }
  }

  private boolean isReadable(Dataset dataset) {
    return attempt(() -> tables.table(dataset), _ -> {}).isPresent();
  }
}
