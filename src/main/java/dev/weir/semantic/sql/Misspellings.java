package dev.weir.semantic.sql;

import static java.util.stream.Collectors.joining;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Suppliers;
import dev.weir.engine.Result;
import dev.weir.engine.Sql;
import dev.weir.semantic.plan.Plan;
import dev.weir.semantic.plan.Planned;
import dev.weir.table.Rows;
import dev.weir.table.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/// Finds the texts in a question's filters that match no value at all, as they would otherwise pass
/// for a true zero.
public final class Misspellings {
  private static final int MOST_LISTED = 2000;
  private static final int MOST_REPORTED = 5;
  private static final int NEAREST = 3;
  private static final long MOST_BYTES = 256 << 10;
  private static final long MOST_REMEMBERED = 200_000;

  private record Known(Set<String> values, boolean isComplete) {}

  private final Supplier<Cache<Plan, Known>> known =
      Suppliers.memoize(
          () ->
              Caffeine.newBuilder()
                  .maximumWeight(MOST_REMEMBERED)
                  .weigher((Plan _, Known listed) -> listed.values().size() + 1)
                  .build());

  /// A dimension's values are listed once for each state of its table. One with too many for that
  /// is searched only if the answer found nothing.
  public List<String> warnings(Prober prober, List<Planned.Sought> filters, Rows answer)
      throws IOException, InterruptedException {
    boolean foundNothing =
        answer.rows().stream()
            .flatMap(List::stream)
            .allMatch(cell -> cell.isNull() || cell.equals(Value.of(0)));
    List<String> warnings = new ArrayList<>();
    for (Planned.Sought sought : filters) {
      Known listed = known(prober, sought);
      List<String> doubtful =
          sought.texts().stream()
              .filter(
                  text -> (listed.isComplete() || foundNothing) && !listed.values().contains(text))
              .distinct()
              .limit(MOST_REPORTED - warnings.size())
              .toList();
      for (String text : doubtful) {
        List<String> nearest = texts(prober.nearest(spellings(prober, sought), text, NEAREST));
        if (!nearest.contains(text)) {
          String shown = nearest.stream().map("'%.200s'"::formatted).collect(joining(", "));
          warnings.add(
              "%s has no value '%.200s'.%s"
                  .formatted(
                      sought.dimension(),
                      text,
                      nearest.isEmpty() ? "" : " The nearest are " + shown + "."));
        }
      }
    }
    return warnings;
  }

  private Known known(Prober prober, Planned.Sought sought)
      throws IOException, InterruptedException {
    Plan key = sought.values();
    Known listed = known.get().getIfPresent(key);
    if (listed == null) {
      Result values =
          prober.query(
              Clauses.limited(spellings(prober, sought), MOST_LISTED + 1), MOST_LISTED, MOST_BYTES);
      listed = new Known(Set.copyOf(texts(values)), !values.hasMore());
      known.get().put(key, listed);
    }
    return listed;
  }

  private static Sql spellings(Prober prober, Planned.Sought sought) {
    return Sql.of(
        "SELECT \"value\" AS spelling FROM (%s)",
        new PlanSql(sought.values(), prober.dialect()).unordered());
  }

  private static List<String> texts(Result result) {
    return result.rows().rows().stream().map(row -> row.getFirst().text()).toList();
  }
}
