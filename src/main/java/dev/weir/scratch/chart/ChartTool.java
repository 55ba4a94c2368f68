package dev.weir.scratch.chart;

import dev.weir.table.Table;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Effect;
import dev.weir.tool.Refusal;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolset;
import dev.weir.tool.TwoForms;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/// Declares `show_chart`.
public final class ChartTool {
  private static final int MOST_ROWS = 50_000;

  /// A table with the units of those columns that have one.
  public record Measured(Table table, Map<String, String> units) {}

  /// The caller's tables.
  @FunctionalInterface
  public interface Tables {
    /// Empty if there are over `mostRows` rows, or more bytes than a statement returns.
    Optional<Measured> readAtMost(Call call, String name, int mostRows)
        throws IOException, InterruptedException;
  }

  private final Tables tables;

  public ChartTool(Tables tables) {
    this.tables = tables;
  }

  public Tool tool() {
    return Tool.named("show_chart", Toolset.SCRATCH)
        .describedAs(
            "Shows the user a chart of a table, a mark per row: it never sums. `name` is often"
                + " enough.")
        .thatOnly(Effect.READS)
        .handling(ChartRequest.class, this::show)
        .shownBy(new Tool.App("ui://weir/chart.html", ChartAssets::app));
  }

  private TwoForms show(Call call, ChartRequest request) throws IOException, InterruptedException {
    Measured table =
        tables
            .readAtMost(call, request.name(), MOST_ROWS)
            .orElseThrow(
                () ->
                    Refusal.of(
                            CommonCode.TOO_LARGE,
                            "%s has over %d rows or 32 MB, and a chart never samples.",
                            request.name(),
                            MOST_ROWS)
                        .next("Filter or aggregate it with run_sql, or ask a coarser question."));
    if (table.table().rowCount() == 0) {
      throw Refusal.of(CommonCode.INVALID_ARGUMENT, "%s has no rows to draw.", request.name());
    }
    Drawing drawing =
        Drawing.of(
            request, new Chooser(request, Field.allOf(table.table(), table.units())).choose());
    call.tally().gave(drawing.points().size());
    return new TwoForms(drawing.caption(), drawing);
  }
}
