package dev.weir.semantic;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.Engine;
import dev.weir.engine.Routing;
import dev.weir.engine.trino.TrinoCode;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.scan.ScanSize;
import dev.weir.semantic.duckdb.DuckDbRunner;
import dev.weir.semantic.plan.Context;
import dev.weir.semantic.plan.Plan;
import dev.weir.semantic.plan.Planned;
import dev.weir.semantic.sql.Ran;
import dev.weir.semantic.sql.Scan;
import dev.weir.semantic.trino.TrinoRunner;
import dev.weir.tool.Call;
import dev.weir.tool.Code;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/// Runs each plan on the engine that its database and its size call for.
final class Runners {
  private static final int BYTES_PER_MEGABYTE = 1 << 20;

  private final Engine engine;
  private final DuckDbRunner duckDb;
  private @Nullable TrinoRunner trino;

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
    Optional<Routing.Route> route = engine.routing().of(database.id());
    long mostLocalRows =
        Math.min(
            engine.mostScannedRows(),
            route.isPresent() ? engine.routing().threshold() : Long.MAX_VALUE);
    // A filter's spelling is looked for in all of its table, however little the plan reads.
    Map<Boolean, List<Planned.Sought>> isLarge =
        sought.stream()
            .collect(Collectors.partitioningBy(each -> exceeds(each.values(), mostLocalRows)));
    Attempt onDuckDb =
        () -> {
          requireWithinLimit(plan, database);
          return duckDb.run(
              call,
              database.sandbox(),
              plan,
              requireNonNull(isLarge.get(false)),
              mostRows,
              context);
        };
    if (route.isEmpty()) {
      return onDuckDb.run();
    }
    String catalog = route.get().catalog();
    Attempt onTrino = () -> trino().run(call, database, catalog, plan, sought, mostRows);
    if (route.get().isAlways()) {
      return onTrino.run();
    }
    if (exceeds(plan, mostLocalRows)) {
      return exceeds(plan, engine.mostScannedRows())
          ? onTrino.run()
          : onTrino.runUnless(TrinoCode.UNSUPPORTED_ON_TRINO, onDuckDb);
    }
    Attempt mostlyOnDuckDb =
        () -> {
          Ran ran = onDuckDb.run();
          List<Planned.Sought> large = requireNonNull(isLarge.get(true));
          return large.isEmpty()
              ? ran
              : ran.warning(trino().warnings(call, catalog, large, ran.result().rows()));
        };
    // Files on S3 that would not fit the cache are refused before any is fetched.
    return mostlyOnDuckDb.runUnless(CommonCode.TOO_LARGE, onTrino);
  }

  /// None where the dimension's table is too large to look through.
  List<String> misspellings(Call call, Database database, Planned.Sought sought)
      throws IOException, InterruptedException {
    return engine.routing().of(database.id()).isEmpty()
            && exceeds(sought.values(), engine.mostScannedRows())
        ? List.of()
        : run(call, database, sought.values(), List.of(sought), 0, Optional.empty()).warnings();
  }

  @FunctionalInterface
  private interface Attempt {
    Ran run() throws IOException, InterruptedException;

    default Ran runUnless(Code refused, Attempt instead) throws IOException, InterruptedException {
      try {
        return run();
      } catch (Refusal refusal) {
        if (refusal.code().equals(refused)) {
          return instead.run();
        }
        throw refusal;
      }
    }
  }

  /// Made on first use, so that a workspace without Trino loads none of its classes.
  private synchronized TrinoRunner trino() {
    if (trino == null) {
      trino = new TrinoRunner(engine.routing().trino(), duckDb.meanings());
    }
    return trino;
  }

  private void requireWithinLimit(Plan plan, Database database) {
    if (exceeds(plan, engine.mostScannedRows())) {
      throw Refusal.of(
              CommonCode.TOO_LARGE,
              "This would read %s, and one query may read %,d.",
              extent(plan, database),
              engine.mostScannedRows())
          .next(
              "Add a filter that leaves files out, such as on a partition column, or have an"
                  + " operator raise the setting 'query_scan_rows' or run this database on Trino.");
    }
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
