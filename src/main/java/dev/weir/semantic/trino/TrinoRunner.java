package dev.weir.semantic.trino;

import static dev.weir.semantic.sql.Clauses.limited;

import dev.weir.engine.Result;
import dev.weir.engine.RowStream;
import dev.weir.engine.Sql;
import dev.weir.engine.trino.Trino;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.LakeTable;
import dev.weir.lakehouse.TrinoTable;
import dev.weir.semantic.duckdb.Meanings;
import dev.weir.semantic.plan.Plan;
import dev.weir.semantic.plan.Planned;
import dev.weir.semantic.sql.Dialect;
import dev.weir.semantic.sql.Misspellings;
import dev.weir.semantic.sql.PlanSql;
import dev.weir.semantic.sql.Prober;
import dev.weir.semantic.sql.Ran;
import dev.weir.semantic.sql.UniqueKeys;
import dev.weir.table.Column;
import dev.weir.table.Rows;
import dev.weir.table.Value;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.List;

/// Runs plans on Trino.
public final class TrinoRunner {
  /// A scan there is costly, so this many rows come with the answer. A handle that has more runs
  /// the query again.
  private static final int ROWS_FOR_HANDLE = 5000;

  private static final long BYTES_FOR_HANDLE = 4L << 20;
  private static final int MOST_CANDIDATES = 2000;

  private final Trino trino;
  private final Meanings meanings;
  private final UniqueKeys uniqueKeys = new UniqueKeys();
  private final Misspellings misspellings = new Misspellings();

  public TrinoRunner(Trino trino, Meanings meanings) {
    this.trino = trino;
    this.meanings = meanings;
  }

  public Ran run(
      Call call,
      Database database,
      String catalog,
      Plan plan,
      List<Planned.Sought> sought,
      int mostRows)
      throws IOException, InterruptedException {
    Probes probes = new Probes(call, new TrinoDialect(catalog, meanings));
    Sql query = new PlanSql(plan, probes.dialect()).query();
    uniqueKeys.require(probes, plan);
    int wanted = Math.max(mostRows, ROWS_FOR_HANDLE);
    Result result = shownUnlessAll(trino.query(call, limited(query, wanted + 1), wanted), mostRows);
    Runnable requireSameTables = () -> requireSameTables(database, catalog, plan);
    requireSameTables.run();
    return new Ran(
        result,
        (scratch, asker, origin) ->
            scratch.keep(
                asker,
                result,
                user -> between(requireSameTables, trino.stream(user, query)),
                origin),
        () -> limited(query, mostRows),
        warnings(call, catalog, sought, result.rows()));
  }

  /// Of the texts that filters sought, those that match no value.
  public List<String> warnings(Call call, String catalog, List<Planned.Sought> sought, Rows answer)
      throws IOException, InterruptedException {
    return misspellings.warnings(
        new Probes(call, new TrinoDialect(catalog, meanings)), sought, answer);
  }

  /// A query pins its snapshots, but Trino reads its filters by each table's newest columns.
  private static void requireSameTables(Database database, String catalog, Plan plan) {
    for (LakeTable table :
        plan.sides().flatMap(Plan.Side::sources).map(Plan.Source::table).distinct().toList()) {
      if (database
          .tableForGovernedUse(table.name())
          .filter(new TrinoTable(catalog, table)::holdsFor)
          .isEmpty()) {
        throw Refusal.of(
                CommonCode.NOT_FOUND,
                "A table lost its snapshot, or its columns changed, meanwhile.")
            .next("Ask again.");
      }
    }
  }

  private static RowStream between(Runnable check, RowStream rows) {
    return sink -> {
      check.run();
      List<Column> columns = rows.drainTo(sink);
      check.run();
      return columns;
    };
  }

  private static Result shownUnlessAll(Result result, int shown) {
    Rows rows = result.rows();
    boolean isKeptWhole = !result.hasMore() && rows.bytes() <= BYTES_FOR_HANDLE;
    return isKeptWhole || rows.rowCount() <= shown
        ? result
        : new Result(new Rows(rows.columns(), rows.head(shown)), true);
  }

  private final class Probes implements Prober {
    private final Call call;
    private final Dialect dialect;

    Probes(Call call, Dialect dialect) {
      this.call = call;
      this.dialect = dialect;
    }

    @Override
    public Dialect dialect() {
      return dialect;
    }

    @Override
    public Result query(Sql sql, int mostRows, long mostBytes) throws InterruptedException {
      return trino.query(call, sql, mostRows, mostBytes);
    }

    /// Trino lacks DuckDB's measure of likeness, so it finds candidates by its own, and DuckDB
    /// ranks those.
    @Override
    public Result nearest(Sql spellings, String text, int limit)
        throws IOException, InterruptedException {
      Sql wanted = Sql.bound(Value.of(text));
      Sql candidates =
          Sql.of(
              "SELECT spelling FROM (%s) ORDER BY spelling = %s DESC,"
                  + " levenshtein_distance(lower(substr(spelling, 1, 200)), lower(substr(%s, 1,"
                  + " 200))), spelling",
              spellings, wanted, wanted);
      Rows found =
          query(limited(candidates, MOST_CANDIDATES), MOST_CANDIDATES, BYTES_FOR_HANDLE).rows();
      return meanings.nearest(found.rows().stream().map(List::getFirst).toList(), text, limit);
    }
  }
}
