package dev.weir.semantic;

import dev.weir.engine.Engine;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.scan.ScanSize;
import dev.weir.semantic.duckdb.DuckDbRunner;
import dev.weir.semantic.plan.Context;
import dev.weir.semantic.plan.Plan;
import dev.weir.semantic.plan.Planned;
import dev.weir.semantic.sql.Ran;
import dev.weir.semantic.sql.Scan;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expressions;

/// Runs each plan on the engine that its database and its size call for.
final class Runners {
  private static final int BYTES_PER_MEGABYTE = 1 << 20;

  private final Engine engine;
  private final DuckDbRunner duckDb;

  Runners(Engine engine, DuckDbRunner duckDb) {
    this.engine = engine;
    this.duckDb = duckDb;
  }

  /// With a `context`, DuckDB makes roll-ups for what may be asked next.
  Ran run(
      Call call,
      Database database,
      Plan plan,
      List<Planned.Sought> sought,
      int mostRows,
      Optional<Context> context)
      throws IOException, InterruptedException {
    long limit = engine.mostScannedRows();
    if (exceeds(plan, limit)) {
      throw Refusal.of(
              CommonCode.TOO_LARGE,
              "This would read %s, and one query may read %,d.",
              extent(plan, database),
              limit)
          .next(
              "Add a filter that leaves files out, such as on a partition column, or have an"
                  + " operator raise the setting 'query_scan_rows' or run this database on Trino.");
    }
    List<Planned.Sought> affordable =
        sought.stream().filter(each -> !exceeds(each.values(), limit)).toList();
    return duckDb.run(call, database.sandbox(), plan, affordable, mostRows, context);
  }

  /// None where the dimension's table is too large to look through.
  List<String> misspellings(Call call, Database database, Planned.Sought sought)
      throws IOException, InterruptedException {
    return exceeds(sought.values(), engine.mostScannedRows())
        ? List.of()
        : run(call, database, sought.values(), List.of(sought), 0, Optional.empty()).warnings();
  }

  /// The figures count rows that a governed share hides.
  private static String extent(Plan plan, Database database) {
    if (!plan.sides()
        .flatMap(Plan.Side::sources)
        .allMatch(source -> database.reach().includes(source.table().name().asSharedTable()))) {
      return "too many rows";
    }
    ScanSize size = size(plan);
    return "%,d rows, in %,d MB of files"
        .formatted(size.rows(), Math.ceilDiv(size.bytes(), BYTES_PER_MEGABYTE));
  }

  /// Most plans are far smaller, which their tables' totals show without a look at any file.
  private static boolean exceeds(Plan plan, long rows) {
    return plan.sides()
                .flatMap(Plan.Side::sources)
                .mapToLong(source -> source.table().rowCount())
                .sum()
            > rows
        && size(plan).rows() > rows;
  }

  /// A table counts once for each side that reads it.
  private static ScanSize size(Plan plan) {
    return plan.sides()
        .flatMap(
            side ->
                Stream.concat(
                    Stream.of(
                        side.home()
                            .table()
                            .size(
                                new Scan(side.home(), side.expressions().toList())
                                    .pruning(side.conditions()))),
                    side.joins().stream()
                        .map(join -> join.target().table().size(Expressions.alwaysTrue()))))
        .reduce(ScanSize.NOTHING, ScanSize::plus);
  }
}
