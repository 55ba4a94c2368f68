package dev.weir.scratch;

import com.google.common.base.CharMatcher;
import dev.weir.engine.QueryFailure;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.table.Column;
import dev.weir.table.Value;
import dev.weir.table.ValueEncoder;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.exc.JacksonIOException;

/// Writes all of a scratch table to a file. Text formats spell values as answers do, but with
/// binary data whole.
final class ExportWriter {
  /// What makes a spreadsheet take a cell for a formula, also after blanks. A plain number is none.
  private static final Pattern FORMULA =
      Pattern.compile("(?s)(?![-+]?\\d*\\.?\\d+\\z)(?:[\\t\\r]|\\s*[-+=@＝＋－＠]).*");

  /// Quoting at `;` and tabs too keeps a cell whole where a spreadsheet splits on those.
  private static final CharMatcher NEEDS_QUOTES = CharMatcher.anyOf("\",;\t\r\n").precomputed();

  private interface Header {
    void write(List<String> names) throws IOException;
  }

  private interface Line {
    void write(List<String> names, List<Value> row) throws IOException;
  }

  private final Runner runner;
  private final String table;
  private final Path file;
  private long rowCount;

  private ExportWriter(Runner runner, String table, Path file) {
    this.runner = runner;
    this.table = table;
    this.file = file;
  }

  /// `file` must be in the caller's own folder. Returns how many rows it holds.
  static long write(Runner runner, String table, ExportFormat format, Path file)
      throws IOException, InterruptedException {
    ExportWriter writer = new ExportWriter(runner, table, file);
    return switch (format) {
      case PARQUET -> writer.parquet();
      case CSV -> writer.csv();
      case JSONL -> writer.jsonLines();
    };
  }

  /// DuckDB writes GeoParquet by itself where there is a geometry.
  private long parquet() throws IOException, InterruptedException {
    Query whole = runner.wholeOf(table);
    return runner.over(
        whole,
        (session, _) -> {
          List<Column> columns =
              session.query(Sql.of("FROM %s LIMIT 0", whole.nested()), 0).rows().columns();
          List<Sql> exact = new ArrayList<>();
          for (Column column : columns) {
            exact.add(Sql.of("%s AS %s", exact(session, whole, column), Sql.name(column.name())));
          }
          Sql select = Sql.of("SELECT %s FROM %s", Sql.join(", ", exact), whole.nested());
          try {
            session.execute(
                Sql.of(
                    "COPY (%s) TO %s (FORMAT parquet, COMPRESSION zstd)",
                    select, Sql.literal(file.toString())),
                this::requireRoom);
          } catch (QueryFailure failure) {
            if (!Set.of("io", "conversion", "not implemented").contains(failure.kind())) {
              throw failure;
            }
            throw Refusal.of(
                    CommonCode.UNSUPPORTED,
                    "'%s' could not be written as Parquet, which cannot hold every nested value.",
                    table)
                .next("Export it as jsonl.");
          }
          return ((Value.Int)
                  session
                      .query(
                          Sql.of(
                              "SELECT count(*) FROM read_parquet(%s)",
                              Sql.literal(file.toString())),
                          1)
                      .rows()
                      .cell(0, 0))
              .value();
        });
  }

  /// DuckDB would write a 128-bit integer, as any sum of integers is, as a double. Parquet's own
  /// intervals have no sign and no microseconds.
  private static Sql exact(Session session, Query whole, Column column)
      throws InterruptedException {
    Sql name = Sql.name(column.name());
    String type = column.type().replaceAll("\\bU?HUGEINT\\b(?=[,)\\[]|$)", "DECIMAL(38,0)");
    if (type.equals(column.type())) {
      return type.equals("INTERVAL") ? Sql.of("epoch(%s)", name) : name;
    }
    Sql tooLong =
        Sql.of(
            "FROM %s WHERE %s IS NOT NULL AND TRY_CAST(%s AS %s) IS NULL LIMIT 1",
            whole.nested(), name, name, Sql.of(type));
    return Sql.of(
        "CAST(%s AS %s)", name, Sql.of(session.query(tooLong, 0).hasMore() ? "VARCHAR" : type));
  }

  private long csv() throws IOException, InterruptedException {
    try (Writer out = Files.newBufferedWriter(file)) {
      return lines(
          names -> out.write(csv(names.stream().map(Value::of).toList())),
          (_, row) -> out.write(csv(row)));
    }
  }

  private long jsonLines() throws IOException, InterruptedException {
    try (JsonGenerator json =
        Json.MAPPER
            .writer()
            .withRootValueSeparator("")
            .createGenerator(Files.newOutputStream(file))) {
      return lines(
          _ -> {},
          (names, row) -> {
            json.writeStartObject();
            for (int column = 0; column < names.size(); column++) {
              json.writeName(names.get(column));
              ValueEncoder.write(whole(row.get(column)), ValueEncoder.Style.WEIR, json);
            }
            json.writeEndObject().writeRaw('\n');
          });
    } catch (JacksonIOException e) {
      throw e.getCause();
    }
  }

  private long lines(Header header, Line line) throws IOException, InterruptedException {
    runner.readPages(
        table,
        page -> {
          List<String> names = page.columns().stream().map(Column::name).toList();
          if (rowCount == 0) {
            header.write(names);
          }
          for (long row = 0; row < page.rowCount(); row++) {
            line.write(names, page.row(row));
            if (++rowCount % 10_000 == 0) {
              requireRoom();
              if (Thread.interrupted()) {
                throw new InterruptedException();
              }
            }
          }
        });
    return rowCount;
  }

  private void requireRoom() {
    runner.space().quota().requireDisk(file.toFile().length());
  }

  private static Value whole(Value value) {
    return switch (value) {
      case Value.Bytes(String hex) -> Value.of("0x" + hex);
      case Value.Items(List<Value> items) ->
          new Value.Items(items.stream().map(ExportWriter::whole).toList());
      case Value.Entries(List<Value.Entry> entries) ->
          new Value.Entries(
              entries.stream()
                  .map(entry -> new Value.Entry(whole(entry.key()), whole(entry.value())))
                  .toList());
      default -> value;
    };
  }

  private static String csv(List<Value> row) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < row.size(); column++) {
      line.append(column == 0 ? "" : ",").append(csvCell(whole(row.get(column))));
    }
    // Readers skip a blank line.
    return line.append(line.isEmpty() ? "\"\"\r\n" : "\r\n").toString();
  }

  /// NULL is nothing, and empty text is a pair of quotes.
  private static String csvCell(Value value) {
    if (value instanceof Value.Real(double number)
        && Math.abs(number) >= 1e-7
        && Math.abs(number) < 1e21) {
      String shortest = Double.toString(number);
      return shortest.contains("E") ? new BigDecimal(shortest).toPlainString() : shortest;
    }
    boolean isText = value instanceof Value.Text;
    String text = value.text();
    // The pattern is slow, and most texts are cleared by their first letter.
    if (isText
        && !text.isEmpty()
        && !Character.isLetterOrDigit(text.charAt(0))
        && FORMULA.matcher(text).matches()) {
      text = "'" + text;
    }
    return NEEDS_QUOTES.matchesAnyOf(text) || (isText && text.isEmpty())
        ? '"' + text.replace("\"", "\"\"") + '"'
        : text;
  }
}
