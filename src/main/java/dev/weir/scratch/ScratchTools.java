package dev.weir.scratch;

import static dev.weir.tool.Toolset.SCRATCH;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Suppliers;
import dev.weir.engine.Result;
import dev.weir.scratch.chart.ChartTool;
import dev.weir.table.Column;
import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.tool.Call;
import dev.weir.tool.Default;
import dev.weir.tool.Doc;
import dev.weir.tool.Effect;
import dev.weir.tool.Range;
import dev.weir.tool.Refusal;
import dev.weir.tool.Tool;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/// The tools over a caller's scratch tables.
public final class ScratchTools {
  private static final int SAMPLE_ROWS = 5;
  private static final int LONGEST_SAMPLE_CELL = 512;
  static final String NAME_DOC = "A table_handle, or your temp table or view.";

  record SqlRequest(
      @Doc("One statement.") @Range(min = 1, max = 200_000) String sql,
      @Doc(TableAnswer.LIMIT_DOC) @Range(max = TableAnswer.LARGEST_LIMIT)
          Optional<Integer> limit) {}

  record ListRequest() {}

  record DescribeRequest(@Doc(NAME_DOC) @Range(min = 1, max = 256) String name) {}

  record ExportRequest(
      @Doc(NAME_DOC) @Range(min = 1, max = 256) String name,
      @Doc("Parquet is GeoParquet if there is a geometry.") @Default("csv") ExportFormat format) {}

  record Listing(List<Listed> tables) {}

  record Listed(@JsonProperty("table_name") String tableName) {}

  record Description(
      List<Map<String, Value>> schema,
      List<Map<String, Value>> sample,
      @JsonProperty("not_additive") List<String> notAdditive,
      List<String> warnings) {}

  private final Scratch scratch;
  private final Exports exports;
  private final SqlAdditions additions;
  private final Supplier<ScratchGuard> guard;

  public ScratchTools(Scratch scratch, Exports exports, SqlAdditions additions) {
    this.scratch = scratch;
    this.exports = exports;
    this.additions = additions;
    this.guard = Suppliers.memoize(() -> new ScratchGuard(additions));
  }

  public List<Tool> tools() {
    String sources = additions.sources().stream().map(TableSource::name).collect(joining(", "));
    return List.of(
        Tool.named("run_sql", SCRATCH)
            .describedAs(
                """
                Runs DuckDB SQL over your scratch tables: the table_handle of any earlier answer, which holds all its rows. It reaches no source table.
                Joins, windows, CTEs, PIVOT, DESCRIBE, SUMMARIZE and EXPLAIN work.
                CREATE TEMP TABLE|VIEW and SET VARIABLE last across calls. Quote a column whose name has a dot: "STORE.name".
                Never sum or average a metric that is not additive: ask query_semantic_model at that level.
                """
                    + (sources.isEmpty()
                        ? ""
                        : "It also has " + sources + ", and the common ST_ functions."))
            .thatOnly(Effect.READS)
            .handling(SqlRequest.class, this::runSql),
        Tool.named("list_tables", SCRATCH)
            .describedAs("Lists your scratch tables.")
            .thatOnly(Effect.READS)
            .handling(ListRequest.class, this::list),
        Tool.named("describe_table", SCRATCH)
            .describedAs(
                "Gives the columns of the scratch table `name`, five rows, and which columns must"
                    + " not be summed.")
            .thatOnly(Effect.READS)
            .handling(DescribeRequest.class, this::describe),
        Tool.named("export_table", SCRATCH)
            .describedAs(
                "Writes a whole scratch table to a file for the user. Gives its path or a"
                    + " short-lived link.")
            .thatOnly(Effect.CREATES)
            .handling(
                ExportRequest.class,
                (call, request) ->
                    exports.export(
                        call, scratch.runner(call, additions), request.name(), request.format())),
        new ChartTool(this::readAtMost).tool());
  }

  private Object runSql(Call call, SqlRequest request) throws IOException, InterruptedException {
    if (request.sql().indexOf('\0') >= 0) {
      throw Refusal.of(ScratchCode.SQL_ERROR, "The SQL holds a NUL character.")
          .next("Write chr(0) for one.");
    }
    Statement statement = Statement.parse(request.sql());
    Object answer =
        new Statements(call, scratch.runner(call, additions), guard.get(), additions.sources())
            .run(statement, request.limit());
    if (answer instanceof TableAnswer rows) {
      call.tally().gave(rows.rowCount());
    }
    return answer;
  }

  private Optional<ChartTool.Measured> readAtMost(Call call, String name, int mostRows)
      throws IOException, InterruptedException {
    Runner runner = scratch.runner(call, additions);
    Entry entry = runner.space().table(name);
    if (entry.content() instanceof Content.Held(Table table)) {
      return Optional.of(new ChartTool.Measured(table, entry.origin().units()))
          .filter(_ -> table.rowCount() <= mostRows);
    }
    Query whole = runner.wholeOf(name);
    return runner.over(
        whole,
        (session, inputs) -> {
          Result result = session.query(Results.head(whole.nested(), mostRows), mostRows);
          return Optional.of(
                  new ChartTool.Measured(result.rows(), Units.of(inputs, result.rows().columns())))
              .filter(_ -> !result.hasMore());
        });
  }

  private Listing list(Call call, ListRequest request) {
    return new Listing(
        scratch.runner(call, additions).space().tables().stream()
            .map(entry -> new Listed(entry.name().spelling()))
            .toList());
  }

  private Description describe(Call call, DescribeRequest request)
      throws IOException, InterruptedException {
    Runner runner = scratch.runner(call, additions);
    Entry entry = runner.space().table(request.name());
    Query whole = runner.wholeOf(request.name());
    Table sample =
        entry.content() instanceof Content.Held(Table table)
            ? table
            : runner.over(
                whole,
                (session, _) ->
                    session.query(Results.head(whole.nested(), SAMPLE_ROWS), SAMPLE_ROWS).rows());
    List<String> names = sample.columns().stream().map(Column::name).toList();
    List<String> notAdditive =
        names.stream().filter(entry.origin().notAdditive()::contains).toList();
    return new Description(
        sample.columns().stream().map(ScratchTools::schemaRow).toList(),
        sample.head(SAMPLE_ROWS).stream()
            .map(
                row ->
                    TableAnswer.byName(names, row.stream().map(ScratchTools::shortened).toList()))
            .toList(),
        notAdditive,
        notAdditive.isEmpty()
            ? List.of()
            : List.of(
                "Do not sum or average %s over rows. Ask query_semantic_model at the level you need."
                    .formatted(String.join(", ", notAdditive))));
  }

  /// A row of DuckDB's `DESCRIBE`. A scratch table has no keys, defaults or constraints.
  private static Map<String, Value> schemaRow(Column column) {
    return TableAnswer.byName(
        List.of("column_name", "column_type", "null", "key", "default", "extra"),
        List.of(
            Value.of(column.name()),
            Value.of(column.type()),
            Value.of("YES"),
            Value.NULL,
            Value.NULL,
            Value.NULL));
  }

  private static Value shortened(Value value) {
    String text = value.text();
    return text.codePointCount(0, text.length()) > LONGEST_SAMPLE_CELL
        ? Value.of(text.substring(0, text.offsetByCodePoints(0, LONGEST_SAMPLE_CELL)) + "…")
        : value;
  }
}
