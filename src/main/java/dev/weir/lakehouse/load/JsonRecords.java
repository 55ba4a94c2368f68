package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static dev.weir.tool.CommonCode.TOO_LARGE;
import static java.util.Objects.requireNonNull;

import dev.weir.tool.Json;
import dev.weir.tool.Progress;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.json.JsonReadFeature;

/// The objects of a JSON array, or of JSON lines. Numbers keep the digits they were written with,
/// and an object or array inside a row becomes its JSON text.
final class JsonRecords implements Records {
  private static final int MOST_COLUMNS = 10_000;

  /// What the parser's messages tell a programmer.
  private static final Pattern PARSER_ADVICE =
      Pattern.compile("(: enable `| \\(start marker| \\(not recognized| \\(for \\w+ starting).*");

  private final JsonParser parser;
  private final List<String> names = new ArrayList<>();
  private final Map<String, Integer> columns = new HashMap<>();
  private final List<@Nullable Cell> row = new ArrayList<>();
  private final List<Cell> cells = new ArrayList<>();
  private final boolean mayBeDocument;
  private long line;
  private long rows;

  /// A member that holds objects or rows, of a row that stands in no array.
  private @Nullable String holder;

  JsonRecords(InputBytes bytes, Progress progress) throws IOException {
    // Python writes NaN and Infinity, which JSON has not.
    parser =
        Json.MAPPER
            .reader()
            .with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .createParser(bytes.open(progress));
    mayBeDocument = bytes.ending().equals("json");
  }

  @Override
  public boolean next() throws IOException {
    try {
      JsonToken token = parser.nextToken();
      while (token == JsonToken.END_ARRAY
          || (token == JsonToken.START_ARRAY
              && parser.streamReadContext().getNestingDepth() == 1)) {
        token = parser.nextToken();
      }
      if (token == null) {
        requireRows();
        return false;
      }
      line = parser.currentTokenLocation().getLineNr();
      if (token != JsonToken.START_OBJECT) {
        throw Refusal.of(INVALID_ARGUMENT, "Line %d has a row that is not an object.", line)
            .next("Give an array of objects, or one object on each line.");
      }
      readRow();
      rows++;
      return true;
    } catch (tools.jackson.core.exc.JacksonIOException e) {
      throw requireNonNull(e.getCause());
    } catch (JacksonException e) {
      throw Refusal.of(
              INVALID_ARGUMENT,
              "Line %d is not valid JSON: %s.",
              parser.currentLocation().getLineNr(),
              PARSER_ADVICE.matcher(e.getOriginalMessage()).replaceFirst(""))
          .next("Mend it and load again.");
    }
  }

  /// Web services wrap their rows in an object, and pandas writes one object for each column.
  private void requireRows() {
    if (rows == 1 && holder != null) {
      throw Refusal.of(
              INVALID_ARGUMENT, "The file is one object, and its data may be inside '%s'.", holder)
          .next(
              "Give an array with one object for each row, or put [ ] around it if it is one row.");
    }
  }

  private void readRow() {
    Collections.fill(row, null);
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      int column = columns.computeIfAbsent(name, this::addColumn);
      row.set(
          column,
          switch (parser.nextToken()) {
            case VALUE_NULL -> null;
            case VALUE_STRING -> cells.get(column).set(parser.getString(), Cell.Syntax.STRING);
            case START_OBJECT, START_ARRAY ->
                cells.get(column).set(nested(name), Cell.Syntax.STRING);
            default -> cells.get(column).set(parser.getString(), Cell.Syntax.LITERAL);
          });
    }
  }

  private String nested(String name) {
    StringWriter text = new StringWriter();
    try (JsonGenerator copy = Json.MAPPER.createGenerator(text)) {
      copy.copyCurrentStructureExact(parser);
    }
    String json = text.toString();
    if (mayBeDocument
        && holder == null
        && parser.streamReadContext().getNestingDepth() == 1
        && (json.startsWith("{") || json.startsWith("[{") || json.startsWith("[["))) {
      holder = name;
    }
    return json;
  }

  private int addColumn(String name) {
    if (names.size() == MOST_COLUMNS) {
      throw Refusal.of(
              TOO_LARGE,
              "By line %d the objects have more than %d different keys.",
              line,
              MOST_COLUMNS)
          .next("Give one object for each row, with the columns as its keys.");
    }
    names.add(name);
    row.add(null);
    cells.add(new Cell());
    return names.size() - 1;
  }

  @Override
  public List<String> names() {
    return names;
  }

  @Override
  public @Nullable Cell cell(int column) {
    return column < row.size() ? row.get(column) : null;
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public void close() {
    parser.close();
  }
}
