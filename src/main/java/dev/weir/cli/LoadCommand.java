package dev.weir.cli;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.weir.config.Folders;
import dev.weir.config.TempFolder;
import dev.weir.lakehouse.Loader;
import dev.weir.lakehouse.TableName;
import dev.weir.lakehouse.load.Reading;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Progress;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "load", description = "Load a CSV, TSV, Parquet or JSON file into a table.")
final class LoadCommand extends WeirCommand {
  @Parameters(paramLabel = "FILE", description = "It may be gzipped.")
  Path file = Path.of("");

  @Option(
      names = "--database",
      required = true,
      paramLabel = "NAME",
      description = "Made if need be.")
  String database = "";

  @Option(
      names = "--table",
      required = true,
      paramLabel = "NS.TABLE",
      description = "Such as retail.sales.")
  String table = "";

  @Option(
      names = "--type",
      paramLabel = "COL=TYPE",
      description = "A column's Iceberg type, such as 'amount=decimal(12,2)'.")
  Map<String, String> types = new LinkedHashMap<>();

  @Option(names = "--append", description = "Add the rows to the table.")
  boolean appends;

  @Option(names = "--replace", description = "Replace the table. Its earlier snapshots stay.")
  boolean replaces;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "What is between fields: one character, or 'tab'.")
  Optional<String> delimiter = Optional.empty();

  @Option(names = "--decimal", paramLabel = "point|comma", description = "The decimal mark.")
  Optional<Reading.DecimalMark> decimalMark = Optional.empty();

  @Option(names = "--date-order", paramLabel = "dmy|mdy", description = "How to read 01/02/2024.")
  Optional<Reading.DateOrder> dateOrder = Optional.empty();

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "Of a CSV file that is not UTF-8.")
  Charset encoding = UTF_8;

  @Option(
      names = "--header-line",
      paramLabel = "N",
      description = "The line that names the columns; 0 if none does.")
  Optional<Long> headerLine = Optional.empty();

  @Option(
      names = "--last-line",
      paramLabel = "N",
      description = "The last line with data, above any totals or notes.")
  Optional<Long> lastLine = Optional.empty();

  @Override
  void run(Weir weir) throws IOException, InterruptedException {
    Reading reading =
        new Reading(
            Reading.parseTypes(types),
            Map.of(),
            encoding,
            delimiter.map(LoadCommand::character),
            decimalMark,
            dateOrder,
            headerLine,
            lastLine);
    Loader.Request request =
        new Loader.Request(file, database, TableName.parse(table), mode(), reading);
    Loader.Loaded loaded;
    try (Meter meter = new Meter(err())) {
      loaded = load(weir, new Call(Caller.OWNER, meter), request);
    }
    out()
        .printf(
            Locale.ROOT,
            "Loaded %,d %s into %s in database %s (%s).%n%n",
            loaded.rows(),
            loaded.rows() == 1 ? "row" : "rows",
            table,
            database,
            loaded.databaseId());
    out()
        .print(
            TextTable.of(
                List.of("column", "type"),
                loaded.schema().columns().stream()
                    .map(column -> List.of(column.name(), column.type().toString()))
                    .toList()));
    if (!loaded.notes().isEmpty()) {
      out()
          .println(
              loaded.notes().stream().map(TextTable::printable).collect(joining("\n", "\n", "")));
    }
  }

  /// Works beside the warehouse, as the system's temporary folder may be in memory or on another
  /// disk.
  private static Loader.Loaded load(Weir weir, Call call, Loader.Request request)
      throws IOException, InterruptedException {
    Files.createDirectories(weir.workspace().root());
    Path state = Folders.createPrivate(weir.workspace().state());
    try (TempFolder aside = new TempFolder(state)) {
      aside.clearLeftovers();
      return new Loader(weir.lakehouse(), aside).load(call, request);
    } finally {
      // This removes only an empty folder, which a failed first load leaves.
      boolean _ = state.toFile().delete();
    }
  }

  private Loader.Mode mode() {
    if (appends && replaces) {
      throw Refusal.of(INVALID_ARGUMENT, "Give --append or --replace, not both.");
    }
    return appends ? Loader.Mode.APPEND : replaces ? Loader.Mode.REPLACE : Loader.Mode.CREATE;
  }

  private static char character(String name) {
    String text = name.equalsIgnoreCase("tab") || name.equals("\\t") ? "\t" : name;
    if (text.length() != 1 || "\"\r\n".contains(text)) {
      throw Refusal.of(INVALID_ARGUMENT, "'%s' cannot be a delimiter.", name)
          .next("Give one character, or 'tab'.");
    }
    return text.charAt(0);
  }

  /// One line that is redrawn in place, and only on a terminal.
  private static final class Meter implements Progress, AutoCloseable {
    private static final int WIDTH = 25;

    private final PrintWriter terminal;
    private final boolean isShown =
        Optional.ofNullable(System.console()).filter(java.io.Console::isTerminal).isPresent();
    private int percent = -1;

    Meter(PrintWriter terminal) {
      this.terminal = terminal;
      report(0);
    }

    @Override
    public synchronized void report(double fraction) {
      int now = Math.clamp((int) (fraction * 100), 0, 99);
      if (isShown && now > percent) {
        percent = now;
        int filled = now * WIDTH / 100;
        terminal.print(
            "\rLoading [" + "#".repeat(filled) + " ".repeat(WIDTH - filled) + "] " + now + "%");
        terminal.flush();
      }
    }

    @Override
    public void close() {
      if (isShown) {
        terminal.print("\r" + " ".repeat(2 * WIDTH) + "\r");
        terminal.flush();
      }
    }
  }
}
