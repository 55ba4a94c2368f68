package dev.weir.scratch;

import dev.weir.engine.Guard;
import dev.weir.table.Table;
import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.Collectors;

/// All that a query reads, through its views too, with each thing before the views that need it.
///
/// @param unsetVariables those that were never set, and so read as NULL
record Inputs(List<Entry> entries, List<Query> queries, Set<String> unsetVariables) {
  private static final int DEEPEST_VIEWS = 64;

  /// Up to here a query is cheap enough to run twice, should its result prove too large for memory.
  private static final long FEW_ROWS = 100_000;

  static Inputs of(Query query, Space space) {
    SequencedMap<Long, Entry> entries = new LinkedHashMap<>();
    List<Query> queries = new ArrayList<>();
    Set<String> unset = new LinkedHashSet<>();
    gather(query, space, 0, entries, queries, unset);
    return new Inputs(List.copyOf(entries.values()), queries, unset);
  }

  private static void gather(
      Query query,
      Space space,
      int depth,
      Map<Long, Entry> entries,
      List<Query> queries,
      Set<String> unset) {
    if (depth > DEEPEST_VIEWS) {
      throw Refusal.of(
              ScratchCode.SQL_ERROR,
              "Views read each other in a circle, or over %d deep.",
              DEEPEST_VIEWS)
          .next("Make one of them a table.");
    }
    queries.add(query);
    for (String name : query.variables()) {
      space
          .find(Entry.Name.variable(name))
          .ifPresentOrElse(
              variable -> entries.put(variable.serial(), variable), () -> unset.add(name));
    }
    for (String name : query.tables()) {
      Entry entry = space.table(name);
      if (entry.content() instanceof Content.View view && !entries.containsKey(entry.serial())) {
        gather(view.query(), space, depth + 1, entries, queries, unset);
      }
      entries.put(entry.serial(), entry);
    }
  }

  Set<String> functions() {
    return queries.stream()
        .flatMap(query -> query.functions().stream())
        .collect(Collectors.toSet());
  }

  Set<Grant> grants() {
    return entries.stream()
        .flatMap(entry -> entry.origin().grants().stream())
        .collect(Collectors.toSet());
  }

  /// A view is followed through its query instead, as what it reads may have been replaced.
  Set<String> notAdditive() {
    return entries.stream()
        .filter(entry -> !(entry.content() instanceof Content.View))
        .flatMap(entry -> entry.origin().notAdditive().stream())
        .collect(Collectors.toSet());
  }

  /// Whether a column of the result could have a collation.
  boolean mayCollate() {
    return queries.stream().anyMatch(query -> Guard.fold(query.sql()).contains("collate"))
        || entries.stream()
            .anyMatch(
                entry -> entry.content() instanceof Content.Stored stored && stored.hasCollation());
  }

  boolean areSmall() {
    return queries.stream().noneMatch(Query::makesRows)
        && entries.stream()
            .allMatch(
                entry ->
                    switch (entry.content()) {
                      case Content.Held(Table table) -> table.rowCount() <= FEW_ROWS;
                      case Content.Stored stored -> stored.rowCount() <= FEW_ROWS;
                      case Content.Planned _ -> false;
                      case Content.View _ -> true;
                    });
  }
}
