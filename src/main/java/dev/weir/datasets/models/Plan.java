package dev.weir.datasets.models;

import dev.weir.datasets.models.connections.Database;
import dev.weir.datasets.project.DatasetCode;
import dev.weir.engine.Sql;
import dev.weir.table.Value;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;

/// The statements that give a model's rows under one selection. Making it runs nothing.
public final class Plan {
  /// Every step but the last leaves its rows in a temporary table of its name.
  record Step(String name, Sql sql, Optional<Database> connection) {}

  /// Equal to another when the two plans give the same rows, unless they read a server or a clock.
  public record Key(Object project, List<?> statements, List<?> versions) {}

  private final List<Step> steps;
  private final Inputs inputs;
  private final Key key;

  /// Those of `queries` that need not be tables become CTEs of the others, so that most plans are
  /// one statement.
  ///
  /// @param queries each after those it uses, and the wanted one last
  Plan(
      SequencedMap<String, Rendered> queries,
      Map<String, Value> placeholders,
      Inputs inputs,
      Object project,
      LiveBuild live) {
    List<Step> steps = new ArrayList<>();
    for (Rendered query : queries.values()) {
      inputs.add(query);
      if (query.isTable() || query.name().equals(queries.lastEntry().getKey())) {
        steps.add(
            new Step(query.name(), statement(query, queries, placeholders), query.connection()));
      }
    }
    this.steps = List.copyOf(steps);
    this.inputs = inputs;
    key =
        new Key(
            project,
            this.steps,
            List.of(inputs.versions(), inputs.readsBuild() ? live.stamp() : Optional.empty()));
  }

  private static Sql statement(
      Rendered query, Map<String, Rendered> all, Map<String, Value> placeholders) {
    Sql own = bound(query, placeholders);
    if (query.connection().orElse(null) instanceof Database.Outside) {
      return own;
    }
    if (query.connection().orElse(null) instanceof Database.DuckFile file) {
      // A worker keeps statements by their text, and the same text on another file is another
      // query.
      return Sql.of("SELECT * FROM %s AS %s", Relations.subquery(own), Sql.name(file.catalog()));
    }
    Map<String, Sql> ctes = new LinkedHashMap<>();
    addCtes(query, all, placeholders, ctes);
    Sql select = Sql.of("SELECT * FROM %s", Relations.subquery(own));
    return ctes.isEmpty() ? select : Sql.of("WITH %s\n%s", Sql.join(",\n", ctes.values()), select);
  }

  private static void addCtes(
      Rendered reader,
      Map<String, Rendered> all,
      Map<String, Value> placeholders,
      Map<String, Sql> ctes) {
    for (Model model : reader.uses()) {
      Rendered used = all.get(model.name());
      if (used != null && !used.isTable() && !ctes.containsKey(used.name())) {
        addCtes(used, all, placeholders, ctes);
        ctes.put(
            used.name(),
            Sql.of(
                "%s AS %s", Sql.name(used.name()), Relations.subquery(bound(used, placeholders))));
      }
    }
  }

  private static Sql bound(Rendered rendered, Map<String, Value> placeholders) {
    Optional<String> unset = rendered.query().firstUnset(placeholders);
    if (unset.isPresent()) {
      throw Refusal.of(
              DatasetCode.INVALID_PROJECT,
              "The model '%s' has the placeholder '%s', which no set_placeholder gave a value.",
              rendered.name(),
              unset.get())
          .suggesting(Spelling.closest(unset.get(), placeholders.keySet()));
    }
    return rendered.query().bind(placeholders);
  }

  public Key key() {
    return key;
  }

  List<Step> steps() {
    return steps;
  }

  Inputs inputs() {
    return inputs;
  }
}
