package dev.weir.lakehouse.tools;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.weir.engine.Engine;
import dev.weir.engine.QueryFailure;
import dev.weir.engine.Result;
import dev.weir.engine.Routing;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.engine.Workload;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.LakeTable;
import dev.weir.lakehouse.TableName;
import dev.weir.lakehouse.TrinoTable;
import dev.weir.scratch.Grant;
import dev.weir.scratch.Origin;
import dev.weir.scratch.Scratch;
import dev.weir.table.Value;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/// Shows a table's first rows.
record Previews(Engine engine, Scratch scratch) {
  private static final int MOST_COLUMNS = 50;
  private static final int LONGEST_CELL = 512;
  private static final Pattern SNAPSHOT_ID = Pattern.compile("\\d{1,19}");

  /// @param rowsTruncated whether the rows were too large for all of them to be read
  record Preview(
      List<String> columns,
      List<List<@Nullable String>> rows,
      @Nullable String snapshotId,
      int limit,
      boolean columnsTruncated,
      boolean cellsTruncated,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean rowsTruncated,
      @JsonProperty("table_handle") String tableHandle,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings) {}

  Preview preview(
      Call call, Database database, TableName name, int limit, Optional<String> snapshotId)
      throws IOException, InterruptedException {
    LakeTable current = database.requireTable(name);
    LakeTable table = snapshotId.map(Previews::parse).map(current::at).orElse(current);
    List<String> columns =
        table.schema().columns().stream().limit(MOST_COLUMNS).map(NestedField::name).toList();
    Result result = head(call, database, table, Set.copyOf(columns), limit);
    Grant grant = database.grant(List.of(name.asSharedTable()));
    database.requireStill(grant);
    List<List<Value>> rows = result.rows().rows();
    return new Preview(
        columns,
        rows.stream().map(Previews::shown).toList(),
        table.snapshotId().isPresent() ? Long.toString(table.snapshotId().getAsLong()) : null,
        limit,
        columns.size() < table.schema().columns().size(),
        rows.stream().flatMap(List::stream).anyMatch(cell -> isLong(text(cell))),
        result.hasMore(),
        scratch.keep(call, result.rows(), Origin.of("preview_rows", grant)),
        snapshotId.isPresent() ? List.of() : database.staleNotice(name).stream().toList());
  }

  /// A preview reads a file or two, so it is a large scan only if those would not fit the cache.
  private Result head(Call call, Database database, LakeTable table, Set<String> columns, int limit)
      throws IOException, InterruptedException {
    Optional<Routing.Route> route = engine.routing().of(database.id());
    if (route.filter(Routing.Route::isAlways).isEmpty()) {
      try {
        return headOnDuckDb(call, database, table.head(columns, limit), limit);
      } catch (Refusal refusal) {
        if (route.isEmpty() || !refusal.code().equals(CommonCode.TOO_LARGE)) {
          throw refusal;
        }
      }
    }
    return engine
        .routing()
        .trino()
        .query(
            call, new TrinoTable(route.orElseThrow().catalog(), table).head(columns, limit), limit);
  }

  private Result headOnDuckDb(Call call, Database database, Sql head, int limit)
      throws IOException, InterruptedException {
    try (Session session = engine.open(call, database.sandbox(), Workload.PREVIEW)) {
      return session.query(head, limit);
    } catch (QueryFailure failure) {
      throw failure.withheld();
    }
  }

  private static long parse(String snapshotId) {
    if (!SNAPSHOT_ID.matcher(snapshotId).matches()
        || new BigInteger(snapshotId).bitLength() >= Long.SIZE) {
      throw Refusal.of(
              INVALID_ARGUMENT, "'snapshot_id' must be a snapshot's id, of 1 to 19 digits.")
          .next("Call describe_table for its snapshots.");
    }
    return Long.parseLong(snapshotId);
  }

  private static List<@Nullable String> shown(List<Value> row) {
    List<@Nullable String> cells = new ArrayList<>();
    for (Value value : row) {
      String text = text(value);
      cells.add(
          value.isNull()
              ? null
              : isLong(text)
                  ? text.substring(0, text.offsetByCodePoints(0, LONGEST_CELL)) + "…"
                  : text);
    }
    return cells;
  }

  private static String text(Value value) {
    return value instanceof Value.Bytes(String hex) ? "0x" + hex : value.text();
  }

  private static boolean isLong(String text) {
    return text.codePointCount(0, text.length()) > LONGEST_CELL;
  }
}
