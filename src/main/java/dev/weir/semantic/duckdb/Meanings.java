package dev.weir.semantic.duckdb;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Suppliers;
import dev.weir.engine.Engine;
import dev.weir.engine.QueryFailure;
import dev.weir.engine.Result;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.plan.Plan;
import dev.weir.semantic.plan.Typer;
import dev.weir.semantic.sql.Clauses;
import dev.weir.semantic.sql.Scan;
import dev.weir.table.Rows;
import dev.weir.table.Value;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;

/// What a formula means is what DuckDB makes of it. This asks DuckDB without reading any data, and
/// remembers.
public final class Meanings implements Typer {
  private static final int MOST_REMEMBERED_BYTES = 16 << 20;

  private final Engine engine;
  private final Supplier<Cache<Sql, Rows>> known =
      Suppliers.memoize(
          () ->
              Caffeine.newBuilder()
                  .maximumWeight(MOST_REMEMBERED_BYTES)
                  .weigher(
                      (Sql probe, Rows rows) ->
                          Math.toIntExact(1024 + probe.text().length() + rows.bytes()))
                  .build());

  Meanings(Engine engine) {
    this.engine = engine;
  }

  @Override
  public ValueType typeOf(Expression expression, List<Plan.Source> sources)
      throws IOException, InterruptedException {
    List<Sql> from =
        sources.stream()
            .map(source -> new Scan(source, List.of(expression)))
            .filter(Scan::isRead)
            .map(scan -> scan.empty(DuckDbDialect.FILES))
            .toList();
    return type(
        Sql.of(
            "SELECT %s FROM %s LIMIT 0",
            ExpressionSql.OF_ROWS.of(expression),
            from.isEmpty() ? Sql.of("(SELECT 1)") : Sql.join(", ", from)));
  }

  /// The type of an expression whose `Measure`s stand for values of the types at those positions.
  public ValueType typeOver(Expression expression, List<ValueType> operands)
      throws IOException, InterruptedException {
    // As columns, since DuckDB forgets the type of a sum with a constant NULL.
    List<Sql> columns =
        Clauses.each(
            operands.size(),
            index ->
                Sql.of(
                    ", CAST(NULL AS %s) AS %s",
                    ExpressionSql.type(operands.get(index)), Clauses.column("m", index)));
    ExpressionSql writer =
        new ExpressionSql(operand -> Clauses.column("m", ((Expression.Measure) operand).index()));
    return type(
        Sql.of(
            "SELECT %s FROM (SELECT 1%s) LIMIT 0", writer.of(expression), Sql.join("", columns)));
  }

  /// The value of an expression that reads nothing.
  public Value valueOf(Expression constant) throws IOException, InterruptedException {
    return answer(Sql.of("SELECT %s", ExpressionSql.OF_ROWS.of(constant))).cell(0, 0);
  }

  /// The candidates that are most like `text`, in the order that DuckDB gives those of a table.
  public Result nearest(List<Value> candidates, String text, int limit)
      throws IOException, InterruptedException {
    Sql spellings =
        Sql.of(
            "SELECT unnest(CAST([%s] AS VARCHAR[])) AS spelling", Sql.list(candidates, Sql::bound));
    try (Session session = engine.openForParsing()) {
      return new Probes(session).nearest(spellings, text, limit);
    } catch (QueryFailure failure) {
      throw failure.withheld();
    }
  }

  private ValueType type(Sql probe) throws IOException, InterruptedException {
    return ValueType.ofSql(answer(probe).columns().getFirst().type());
  }

  private Rows answer(Sql probe) throws IOException, InterruptedException {
    Rows rows = known.get().getIfPresent(probe);
    if (rows == null) {
      try (Session session = engine.openForParsing()) {
        rows = session.query(probe, 1).rows();
      } catch (QueryFailure failure) {
        throw failure.withheld();
      }
      known.get().put(probe, rows);
    }
    return rows;
  }
}
