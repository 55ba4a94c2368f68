package dev.weir.semantic.draft;

import dev.weir.lakehouse.LakeTable;
import dev.weir.semantic.duckdb.Integrity;
import dev.weir.semantic.duckdb.Profiling;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.ossie.OssieRules;
import dev.weir.semantic.plan.Plan;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;

/// Reads each table once, a few columns at a time.
record Profiler(Integrity integrity, Profiling profiling, Notes notes) {
  private static final String SOURCE = "profiled rows";
  private static final int MOST_COLUMNS_AT_ONCE = 32;

  /// Keeps one statement well within a query's processor time.
  private static final long MOST_CELLS_AT_ONCE = 200_000_000;

  private static final int LONGEST_PREFIX = 4;

  private record Leaf(Expression.Stored stored, Words words, ValueType.Kind kind, String doc) {}

  /// Empty for a table with no column that a model could use.
  Optional<Profile> profile(LakeTable table, String dataset) throws InterruptedException {
    String name = table.name().name();
    List<Leaf> leaves = usable(name, leaves(List.of(), table.schema().columns()).toList());
    if (leaves.isEmpty()) {
      return Optional.empty();
    }
    Plan.Source source = new Plan.Source(SOURCE, table);
    long rows = integrity.rows(source);
    if (rows == 0) {
      notes.add("%s has no rows, so no key or relationship of it could be tested.", name);
    }
    int prefix = hasSharedPrefix(leaves) ? 1 : 0;
    Names fields = new Names();
    List<Column> columns = new ArrayList<>();
    int batchSize = Math.clamp(MOST_CELLS_AT_ONCE / Math.max(rows, 1), 1, MOST_COLUMNS_AT_ONCE);
    for (List<Leaf> batch : leaves.stream().gather(Gatherers.windowFixed(batchSize)).toList()) {
      Iterator<Profiling.Statistics> statistics =
          profiling
              .statistics(
                  new Integrity.Columns(
                      source, batch.stream().<Expression>map(Leaf::stored).toList()),
                  batch.stream().map(Leaf::kind).toList(),
                  rows)
              .iterator();
      for (Leaf leaf : batch) {
        columns.add(
            new Column(
                leaf.stored(),
                fields.take(leaf.words().joined("_"), "column"),
                leaf.words().from(prefix).parted(),
                leaf.kind(),
                leaf.doc(),
                statistics.next()));
      }
    }
    Words words = Words.of(name);
    Words subject = words.without(Vocabulary.FILLER).withoutNumbers();
    return Optional.of(
        new Profile(
            dataset, (subject.isEmpty() ? words : subject).singular(), source, rows, columns));
  }

  private List<Leaf> usable(String table, List<Leaf> leaves) {
    Map<Boolean, List<Leaf>> byUse =
        leaves.stream()
            .collect(Collectors.partitioningBy(leaf -> leaf.kind() != ValueType.Kind.OTHER));
    notes.addList(
        "Left out of " + table + ", as lists, maps and binary data cannot be fields",
        byUse.getOrDefault(false, List.of()).stream()
            .map(leaf -> leaf.stored().column())
            .distinct()
            .toList());
    List<Leaf> usable = byUse.getOrDefault(true, List.of());
    // One place is kept for the field that counts the rows.
    int most = OssieRules.MOST_FIELDS - 1;
    if (usable.size() > most) {
      notes.add(
          "%s has %d columns, and only the first %d fit in a dataset.", table, usable.size(), most);
    }
    return usable.stream().limit(most).toList();
  }

  private static Stream<Leaf> leaves(List<String> parent, List<NestedField> members) {
    return members.stream()
        .flatMap(
            member -> {
              List<String> path = Stream.concat(parent.stream(), Stream.of(member.name())).toList();
              return member.type().isStructType()
                  ? leaves(path, member.type().asStructType().fields())
                  : Stream.of(
                      new Leaf(
                          new Expression.Stored(
                              SOURCE, path.getFirst(), path.subList(1, path.size())),
                          Words.of(String.join(" ", path)),
                          ValueType.ofIceberg(member.type().toString()).kind(),
                          Objects.requireNonNullElse(member.doc(), "").strip()));
            });
  }

  /// As the `l` of `l_orderkey` and `l_quantity`.
  private static boolean hasSharedPrefix(List<Leaf> leaves) {
    List<String> first = leaves.getFirst().words().all();
    return leaves.size() > 2
        && leaves.stream()
            .map(leaf -> leaf.words().all())
            .allMatch(
                words ->
                    words.size() > 1
                        && words.getFirst().equals(first.getFirst())
                        && words.getFirst().length() <= LONGEST_PREFIX);
  }
}
