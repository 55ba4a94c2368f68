package dev.weir.engine.trino;

import dev.weir.table.Column;
import dev.weir.table.Value;
import dev.weir.tool.Progress;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/// One running query, read a page at a time. Closing it before its end cancels it.
final class Execution implements AutoCloseable {
  private final Exchange exchange;
  private final Progress progress;
  private List<Column> columns = List.of();
  private List<JsonNode> types = List.of();
  private Iterator<JsonNode> rows = Collections.emptyIterator();
  private @Nullable String next;

  Execution(Exchange exchange, String statement, Progress progress) throws InterruptedException {
    this.exchange = exchange;
    this.progress = progress;
    read(exchange.submit(statement));
  }

  /// Null after the last.
  @Nullable List<Value> nextRow() throws InterruptedException {
    while (!rows.hasNext()) {
      if (next == null) {
        return null;
      }
      JsonNode page = exchange.follow(next);
      read(page);
      progress.report(page.at("/stats/progressPercentage").asDouble(0) / 100);
    }
    JsonNode row = rows.next();
    return IntStream.range(0, types.size())
        .mapToObj(index -> TrinoValues.read(row.get(index), types.get(index)))
        .toList();
  }

  /// A query that has given the last row of its `LIMIT` is read to its end, so that Trino does not
  /// log it as cancelled.
  void finishIfBrief() throws InterruptedException {
    List<Value> _ = nextRow();
  }

  /// Known once a row, or the end, has been read.
  List<Column> columns() {
    return columns;
  }

  private void read(JsonNode page) {
    next = page.path("nextUri").asString(null);
    if (page.has("error")) {
      throw Failures.withheld(page.path("id").asString(""), page.get("error"));
    }
    if (columns.isEmpty()) {
      types =
          page.path("columns").valueStream().map(column -> column.path("typeSignature")).toList();
      columns =
          page.path("columns")
              .valueStream()
              .map(
                  column ->
                      new Column(
                          column.path("name").asString(),
                          TrinoValues.spelling(column.path("typeSignature"))))
              .toList();
    }
    rows = page.path("data").iterator();
  }

  @Override
  public void close() {
    if (next != null) {
      exchange.cancel(next);
    }
  }
}
