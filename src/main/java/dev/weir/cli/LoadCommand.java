package dev.weir.cli;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.lakehouse.Loader;
import dev.weir.lakehouse.Namespace;
import dev.weir.lakehouse.Refresher;
import dev.weir.lakehouse.TableName;
import dev.weir.lakehouse.load.Input;
import dev.weir.lakehouse.load.Inventory;
import dev.weir.lakehouse.load.Reading;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "load", description = "Load files, spreadsheets or a database's tables.")
final class LoadCommand extends WeirCommand {
  private static final String DEFAULT_NAMESPACE = "main";

  @Parameters(
      paramLabel = "SOURCE",
      arity = "1..*",
      description = {
        "A CSV, TSV, .xlsx, Parquet, JSON or SQLite file, a folder, a glob such as 'exports/*.csv',"
            + " or postgresql://USER@HOST/DATABASE or mysql://USER@HOST/DATABASE."
      })
  List<String> sources = new ArrayList<>();

  @Option(
      names = "--database",
      paramLabel = "NAME",
      description = "Made if need be. By default the only one, or else 'local'.")
  Optional<String> database = Optional.empty();

  @Option(
      names = "--namespace",
      paramLabel = "NS",
      description = "By default 'main', or a PostgreSQL table's schema.")
  Optional<String> namespace = Optional.empty();

  @Option(
      names = "--table",
      paramLabel = "[NS.]TABLE",
      description = "One table for all the files. By default each gets one, named after it.")
  Optional<String> table = Optional.empty();

  @Option(
      names = {"--sheet", "--from"},
      paramLabel = "NAME",
      description = "A sheet, or a database's table or view, or SCHEMA.*. By default all.")
  List<String> parts = new ArrayList<>();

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

  @Option(
      names = "--totals",
      paramLabel = "skip|keep",
      description = "What becomes of rows that look like totals.")
  Optional<Reading.TotalRows> totals = Optional.empty();

  @Option(
      names = "--merged-numbers",
      paramLabel = "repeat|once",
      description = "What becomes of a number that is merged over several rows.")
  Optional<Reading.MergedNumbers> mergedNumbers = Optional.empty();

  @Mixin Output output = new Output();

  private final Set<String> changed = new LinkedHashSet<>();

  @Override
  Map<String, String> changes() {
    return changed.isEmpty() ? Map.of() : Map.of("table", String.join(", ", changed));
  }

  @Override
  boolean needsWorkspace() {
    return false;
  }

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
            lastLine,
            totals,
            mergedNumbers);
    Loader.Mode mode = mode();
    Inventory inventory = new Inventory(sources, parts);
    String target =
        database.orElseGet(() -> Loader.defaultDatabase(weir.lakehouse(), Caller.OWNER));
    List<Loader.Request> requests =
        table.isPresent()
            ? List.of(
                new Loader.Request(inventory.asOne(), target, named(table.get()), mode, reading))
            : inventory.items().stream()
                .map(item -> new Loader.Request(item.input(), target, named(item), mode, reading))
                .toList();
    try (Loading loading = new Loading(weir, output, err())) {
      if (table.isPresent() || (requests.size() == 1 && inventory.faults().isEmpty())) {
        loading.run(
            (loader, call) ->
                report(loading, requests.getFirst(), loader.load(call, requests.getFirst())));
      } else {
        loadEach(
            loading,
            requests,
            new Refresher(weir.lakehouse()).tables(Caller.OWNER, Optional.of(target)));
        inventory.faults().forEach(fault -> loading.fail(fault.label(), fault.cause()));
      }
      inventory.skipped().forEach(what -> loading.say("Skipped " + what + "."));
      loading.requireNoFailures("loaded");
    }
  }

  /// What an earlier run loaded is no failure, so that a folder can be loaded again once its bad
  /// file is mended.
  private void loadEach(
      Loading loading, List<Loader.Request> requests, List<Refresher.Tracked> earlier)
      throws InterruptedException {
    Map<TableName, Input> taken = new HashMap<>();
    for (Loader.Request request : requests) {
      loading.attempt(
          request.input().label(),
          (loader, call) -> {
            Input other = taken.putIfAbsent(request.table(), request.input());
            if (other != null) {
              throw Refusal.of(
                      CommonCode.CONFLICT,
                      "The name %s is taken by %s.",
                      request.table().dotted(),
                      other.label())
                  .next("Load it by itself, with --table.");
            }
            if (request.mode() == Loader.Mode.CREATE
                && earlier.stream().anyMatch(each -> each.isResultOf(request))) {
              loading.tell(
                  Loading.Change.of("unchanged", request.database(), request.table()),
                  request.table().dotted() + " is up to date.");
            } else {
              report(loading, request, loader.load(call, request));
            }
            loading.say("");
          });
    }
  }

  private void report(Loading loading, Loader.Request request, Loader.Loaded loaded) {
    changed.add(request.table().dotted() + " in " + request.database());
    loading.tell(
        Loading.Change.loaded(request.database(), request.table(), loaded),
        "Loaded %s into %s in database %s (%s)."
            .formatted(
                Loading.count(loaded.rows(), "row"),
                request.table().dotted(),
                request.database(),
                loaded.databaseId()));
    loading.showColumns(loaded);
  }

  private TableName named(Inventory.Item item) {
    return new TableName(
        Namespace.parse(namespace.or(item::namespace).orElse(DEFAULT_NAMESPACE)), item.name());
  }

  private TableName named(String given) {
    if (given.contains(".") && namespace.isPresent()) {
      throw Refusal.of(
          INVALID_ARGUMENT, "Give the namespace in --table or in --namespace, not both.");
    }
    return TableName.parse(
        given.contains(".") ? given : namespace.orElse(DEFAULT_NAMESPACE) + "." + given);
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
}
