package dev.weir.semantic;

import static java.util.stream.Collectors.joining;

import dev.weir.access.Reach;
import dev.weir.access.share.Governance;
import dev.weir.access.share.Received;
import dev.weir.lakehouse.Database;
import dev.weir.semantic.model.Model;
import dev.weir.semantic.plan.Question;
import dev.weir.semantic.plan.RowFilters;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.tool.RequestType;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// The terms on which a caller may ask a model whose tables are not theirs to read.
///
/// @param model offers only the share's dimensions
record Terms(Received share, Model model, RowFilters rowFilters) {
  private static final RequestType<Question.Filter> FILTER =
      new RequestType<>(Question.Filter.class);

  /// Empty where the caller may read the model's tables too. Two shares are never mixed, as their
  /// rows and dimensions would no longer be what either owner granted.
  static Optional<Terms> of(Database database, ModelId id, Model model, Optional<String> chosen) {
    List<Received> shares =
        database.reach() instanceof Reach.Shared shared ? shared.naming(id.asShared()) : List.of();
    List<Received> usable =
        shares.stream()
            .filter(share -> chosen.map(List.of(share.name(), share.id())::contains).orElse(true))
            .toList();
    if (chosen.isPresent() && usable.isEmpty()) {
      throw Refusal.of(CommonCode.INVALID_ARGUMENT, "You hold this model by no share of that name.")
          .next(
              "Leave out 'share'%s.", shares.isEmpty() ? "" : ", or give one of: " + names(shares));
    }
    List<Received> governed =
        usable.stream().filter(share -> share.governance().isPresent()).toList();
    if (governed.isEmpty()
        || (governed.size() < usable.size() && hasAllTables(database, id, model))) {
      return Optional.empty();
    }
    if (governed.stream().map(Received::governance).distinct().count() > 1) {
      throw Refusal.of(
              CommonCode.INVALID_ARGUMENT,
              "Model '%s' is shared with you on different terms, which give different numbers.",
              id.name())
          .next("Say which share you mean with 'share': %s.", names(governed));
    }
    return Optional.of(under(governed.getFirst(), model));
  }

  static RowFilters rowFilters(Model model, Governance terms) {
    return RowFilters.of(model, terms.rowFilters().stream().map(FILTER::decode).toList());
  }

  /// What an answer says about itself.
  Optional<String> notice() {
    return rowFilters.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "These numbers cover only the rows that the share '%s' permits."
                .formatted(share.name()));
  }

  Refusal withheld(String what) {
    return Refusal.of(
        CommonCode.FORBIDDEN,
        "The share '%s' is governed_only: it gives this model's answers, and not %s.",
        share.name(),
        what);
  }

  private static Terms under(Received share, Model model) {
    Governance terms = share.governance().orElseThrow();
    RowFilters filters =
        TableRules.attempt(() -> rowFilters(model, terms), _ -> {})
            .orElseThrow(
                () ->
                    Refusal.of(
                            CommonCode.FORBIDDEN,
                            "The model has changed, and a row filter of the share '%s' no longer"
                                + " fits it.",
                            share.name())
                        .next("Ask the share's owner to update it."));
    return new Terms(share, model.offering(Set.copyOf(terms.dimensions())), filters);
  }

  private static boolean hasAllTables(Database database, ModelId id, Model model) {
    return model.document().datasets().stream()
        .allMatch(
            dataset -> database.reach().includes(dataset.table(id.namespace()).asSharedTable()));
  }

  private static String names(List<Received> shares) {
    return shares.stream().map(Received::name).collect(joining(", "));
  }
}
