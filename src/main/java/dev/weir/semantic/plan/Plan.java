package dev.weir.semantic.plan;

import dev.weir.lakehouse.LakeTable;
import dev.weir.lakehouse.scan.LastCommit;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.expression.Fold;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// How a question is answered.
///
/// The first [Block] gives the answer's rows. Each further one, for a calculation, is looked up by
/// the dimensions and adds none. Then come the conditions on metrics, the outputs and the order.
/// Outputs and conditions read the blocks' values as `Cell`s.
public record Plan(
    List<Block> blocks,
    Optional<Gaps> gaps,
    List<Output> outputs,
    List<Expression> conditions,
    List<Order> order) {
  /// One row for each group. Each [Side] aggregates one dataset's own rows, so no join can count a
  /// row twice, and the sides are merged on the dimensions, NULL matching NULL.
  ///
  /// @param values the dimensions, as `Group`s, and then formulas over `Measure`s
  public record Block(List<Side> sides, List<Expression> values, Optional<Spread> spread) {
    public int dimensions() {
      return sides.getFirst().groups().size();
    }
  }

  /// `groups` are the dimensions in order, and `measures` this side's aggregates by their numbers
  /// in the block.
  public record Side(
      Source home,
      List<Join> joins,
      List<Expression> groups,
      List<Expression> conditions,
      SortedMap<Integer, Aggregate> measures,
      Optional<Snapshot> snapshot) {
    public Stream<Expression> expressions() {
      Stream<Expression> keys =
          joins.stream().flatMap(join -> Stream.concat(join.from().stream(), join.to().stream()));
      return Stream.of(
              keys,
              groups.stream(),
              conditions.stream(),
              measures.values().stream(),
              snapshot.stream().map(Snapshot::time))
          .flatMap(part -> part);
    }

    public Stream<Source> sources() {
      return Stream.concat(Stream.of(home), joins.stream().map(Join::target));
    }

    public List<LastCommit> lastCommits() {
      return sources().map(source -> source.table().lastCommit()).toList();
    }
  }

  /// A table under a name of its own.
  public record Source(String name, LakeTable table) {
    /// By the table's state, so that equal plans give equal rows.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Source source
          && name.equals(source.name)
          && table.version().equals(source.table.version());
    }

    @Override
    public int hashCode() {
      return table.version().hashCode();
    }
  }

  /// A left join onto a key of `dataset`, which must be checked to be unique before the plan runs.
  public record Join(
      Source target,
      List<Expression> from,
      List<Expression> to,
      String dataset,
      List<String> key) {}

  /// Only the rows at one `time` count: the one that `take`, MIN or MAX, picks in each of the
  /// `periods` among all rows in `range`.
  public record Snapshot(
      Expression time, Fold take, List<Expression> periods, List<Expression> range) {}

  /// A row also counts in the answer's later periods, of dimension `period`: in all, or in those
  /// less than `length` later.
  public record Spread(int period, Optional<Expression> length) {}

  /// Adds a row for each missing `step` of dimension `period`. There the values at `counts` are 0,
  /// and the others NULL.
  public record Gaps(int period, Expression step, Set<Integer> counts) {}

  public record Output(String name, Expression value) {}

  /// NULLs come last either way.
  public record Order(int output, boolean isDescending) {}

  public Stream<Side> sides() {
    return blocks.stream().flatMap(block -> block.sides().stream());
  }
}
