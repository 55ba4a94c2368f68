package dev.weir.semantic.summary;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import dev.weir.lakehouse.LakeTable;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.expression.Expression.Stored;
import dev.weir.semantic.plan.Plan;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/// Names a side's sources by what they are: a table's state, and the join that leads to it. Equal
/// expressions then mean the same in any two sides with one home, whichever model they come from.
public final class Canonical {
  private static final String HOME = "home";

  private final Map<String, String> names = new HashMap<>();

  private Canonical() {}

  public static Plan.Side of(Plan.Side side) {
    return new Canonical().rename(side);
  }

  private Plan.Side rename(Plan.Side side) {
    names.put(side.home().name(), HOME);
    Map<String, Plan.Join> joins = new LinkedHashMap<>();
    for (Plan.Join join : side.joins()) {
      List<Expression> from = renamed(join.from());
      LakeTable table = join.target().table();
      names.put(join.target().name(), "");
      String identity = table.version() + from + renamed(join.to());
      String name = "t" + Hashing.murmur3_128().hashUnencodedChars(identity);
      names.put(join.target().name(), name);
      joins.putIfAbsent(
          name,
          new Plan.Join(
              new Plan.Source(name, table), from, renamed(join.to()), join.dataset(), join.key()));
    }
    SortedMap<Integer, Aggregate> measures = new TreeMap<>(side.measures());
    measures.replaceAll((_, measure) -> measure.mapChildren(this::renamed));
    return new Plan.Side(
        new Plan.Source(HOME, side.home().table()),
        List.copyOf(joins.values()),
        renamed(side.groups()),
        renamed(side.conditions()),
        measures,
        side.snapshot()
            .map(
                snapshot ->
                    new Plan.Snapshot(
                        renamed(snapshot.time()),
                        snapshot.take(),
                        renamed(snapshot.periods()),
                        renamed(snapshot.range()))));
  }

  private List<Expression> renamed(List<Expression> expressions) {
    return expressions.stream().map(this::renamed).toList();
  }

  private Expression renamed(Expression expression) {
    return expression.replace(
        Stored.class,
        column ->
            new Stored(
                requireNonNull(names.get(column.source())), column.column(), column.members()));
  }
}
