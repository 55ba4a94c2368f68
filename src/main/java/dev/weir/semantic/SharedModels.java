package dev.weir.semantic;

import static java.util.Objects.requireNonNull;

import dev.weir.access.share.Governance;
import dev.weir.access.share.SharedObject;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.Namespace;
import dev.weir.lakehouse.PublishedModels;
import dev.weir.lakehouse.TableName;
import dev.weir.semantic.model.Model;
import dev.weir.semantic.ossie.Ossie.Dataset;
import dev.weir.semantic.plan.Context;
import dev.weir.semantic.plan.RowFilters;
import dev.weir.tool.Call;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/// Tells the lakehouse what it needs to know of models in order to share them.
record SharedModels(Models models, ModelStore store, Questions questions)
    implements PublishedModels {

  @Override
  public List<String> names(Database database, Namespace namespace) {
    return store.names(database.id(), namespace);
  }

  @Override
  public List<TableName> tables(Database database, SharedObject model)
      throws IOException, InterruptedException {
    Models.Opened opened = open(database, model);
    return opened.model().document().datasets().stream()
        .map(dataset -> dataset.table(opened.id().namespace()))
        .distinct()
        .toList();
  }

  @Override
  public List<String> check(
      Call call, Database database, List<SharedObject> shared, Governance terms)
      throws IOException, InterruptedException {
    List<Models.Opened> opened = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    for (SharedObject model : shared) {
      opened.add(open(database, model));
      warnings.addAll(checkRowFilters(call, opened.getLast(), terms));
    }
    for (String name : terms.dimensions()) {
      Model.Dimension dimension =
          opened.stream()
              .flatMap(
                  each -> TableRules.attempt(() -> each.model().dimension(name), _ -> {}).stream())
              .findFirst()
              .orElseGet(() -> opened.getFirst().model().dimension(name));
      if (dimension.dataset().hasKey(List.of(dimension.field().name()))) {
        warnings.add(
            "%s is a key, so grouping by it shows the metrics of single rows of %s."
                .formatted(name, dimension.dataset().name()));
      }
    }
    if (terms.dimensions().isEmpty()) {
      warnings.add("No dimensions are listed, so the recipient gets only totals.");
    }
    return warnings;
  }

  /// Filters that reach no metric at all are refused.
  private List<String> checkRowFilters(Call call, Models.Opened opened, Governance terms)
      throws IOException, InterruptedException {
    Model model = opened.model();
    RowFilters filters = Terms.rowFilters(model, terms);
    Context context = questions.context(opened.tables(), Optional.empty(), Optional.empty());
    Map<Boolean, List<Dataset>> homes =
        model.homes().stream()
            .collect(Collectors.partitioningBy(home -> filters.reach(model, home)));
    List<Dataset> reached = requireNonNull(homes.get(true));
    List<Dataset> missed = requireNonNull(homes.get(false));
    if (!filters.isEmpty()) {
      for (Dataset home : reached.isEmpty() ? missed : reached) {
        filters.check(context, home);
      }
    }
    List<String> warnings = new ArrayList<>(questions.misspellings(call, opened, filters));
    for (Dataset home : missed) {
      warnings.add(
          "A row filter has no single path from %s, so the recipient is refused its metrics."
              .formatted(home.name()));
    }
    return warnings;
  }

  private Models.Opened open(Database database, SharedObject model)
      throws IOException, InterruptedException {
    return models.open(
        database,
        new ModelId(database.id(), new Namespace(model.namespace()), model.name()),
        Optional.empty());
  }
}
