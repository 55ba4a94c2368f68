package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static dev.weir.tool.CommonCode.NOT_FOUND;
import static java.util.stream.Collectors.joining;

import com.google.common.io.MoreFiles;
import dev.weir.engine.ServerAddress;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The tables in what a person named: files, folders, globs and connections.
public final class Inventory {
  private static final Pattern URI =
      Pattern.compile("(?:jdbc:)?(\\w+)(?:\\+\\w+)?://(.*)", Pattern.DOTALL);

  /// What might be a connection, and so must not be repeated in a message.
  private static final Pattern SECRET = Pattern.compile("(?is).*(://|:.*@|password=|pwd=).*");

  /// One table. Its name, and for PostgreSQL its namespace, are what they would be by default.
  public record Item(Input input, Optional<String> namespace, String name) {}

  /// Something that could not be looked into.
  public record Fault(String label, Exception cause) {}

  private final List<String> wanted;
  private final Set<String> found = new HashSet<>();
  private final List<String> candidates = new ArrayList<>();
  private final List<Selection> selections = new ArrayList<>();
  private final List<Item> items = new ArrayList<>();
  private final List<Fault> faults = new ArrayList<>();
  private final List<String> skipped = new ArrayList<>();
  private boolean hasDatabase;

  /// `wanted` names sheets, or tables of a database. With none, all that hold data are meant.
  public Inventory(List<String> sources, List<String> wanted) throws IOException {
    this.wanted = wanted;
    for (String source : sources) {
      if (SECRET.matcher(source).matches() && !Files.exists(Path.of(source))) {
        addConnection(source);
      } else {
        addFiles(Selection.parse(source), sources.size() == 1);
      }
    }
    if (items.isEmpty() && faults.isEmpty() && wanted.isEmpty()) {
      throw Refusal.of(NOT_FOUND, "There is no table to load.")
          .next(
              "%s",
              skipped.isEmpty()
                  ? "A connection must name its database, and its user must be allowed to see the"
                      + " tables."
                  : "Name one with --sheet or --from. Skipped: "
                      + String.join("; ", skipped)
                      + ".");
    }
    for (String name : wanted) {
      if (!found.contains(name) && faults.isEmpty()) {
        throw Refusal.of(NOT_FOUND, "There is no sheet or table '%s' to load.", name)
            .suggesting(Spelling.closest(name, candidates));
      }
    }
  }

  public List<Item> items() {
    return List.copyOf(items);
  }

  public List<Fault> faults() {
    return List.copyOf(faults);
  }

  /// What was passed over, each with its reason.
  public List<String> skipped() {
    return List.copyOf(skipped);
  }

  /// Everything as one table. Of a folder or a glob, that means whatever it holds when it is read.
  public Input asOne() {
    boolean isOneFile = selections.size() == 1 && selections.getFirst().isOneFile();

    if (hasDatabase || isOneFile || wanted.size() > 1) {
      if (items.size() != 1 || !faults.isEmpty()) {
        throw Refusal.of(
                INVALID_ARGUMENT,
                "--table names one table, and there are %d to load.",
                items.size())
            .next(
                "Choose one with %s, or leave out --table. There are %s.",
                hasDatabase ? "--from" : "--sheet",
                candidates.stream().limit(20).map(name -> "'" + name + "'").collect(joining(", ")));
      }
      return items.getFirst().input;
    }
    return new Input.Union(List.copyOf(selections), wanted.stream().findFirst());
  }

  private void addConnection(String uri) throws IOException {
    Matcher parts = URI.matcher(uri.strip());
    if (parts.matches() && parts.group(1).equalsIgnoreCase("sqlite")) {
      addSqlite(Path.of(parts.group(2).replaceFirst("^/", "")));
      return;
    }
    Function<String, Refusal> fault =
        problem -> Refusal.of(INVALID_ARGUMENT, "The connection %s", problem);
    ServerAddress server =
        Optional.of(parts)
            .filter(Matcher::matches)
            .flatMap(
                each ->
                    ServerAddress.parse(
                        each.group(1), each.group(2), Path.of("").toAbsolutePath(), fault))
            .orElseThrow(
                () ->
                    fault
                        .apply("is of a kind that Weir does not load.")
                        .next(
                            "Use postgresql://USER@HOST/DATABASE, mysql://USER@HOST/DATABASE or"
                                + " sqlite:///PATH."));
    try (OutsideDatabase database = OutsideDatabase.server(server)) {
      addRelations(database, table -> new Input.ServerTable(server, table.schema(), table.name()));
    }
  }

  private void addSqlite(Path file) throws IOException {
    try (OutsideDatabase database = OutsideDatabase.sqlite(file)) {
      addRelations(database, table -> new Input.SqliteTable(file, table.name()));
    }
  }

  private void addRelations(
      OutsideDatabase database, Function<OutsideDatabase.Relation, Input> input) {
    hasDatabase = true;
    for (OutsideDatabase.Relation table : database.relations()) {
      Optional<String> schema = Optional.of(table.schema()).filter(name -> !name.isEmpty());
      String dotted = schema.map(name -> name + ".").orElse("") + table.name();
      candidates.add(dotted);
      if (wanted.isEmpty()
          ? !table.isView()
          : isWanted(table.name(), dotted, table.isView() ? dotted : table.schema() + ".*")) {
        items.add(new Item(input.apply(table), schema.map(Inventory::plain), plain(table.name())));
      } else if (wanted.isEmpty()) {
        skipped.add(dotted + " (a view or a partition)");
      }
    }
  }

  private boolean isWanted(String... spellings) {
    List<String> matches =
        wanted.stream()
            .filter(name -> Stream.of(spellings).anyMatch(name::equalsIgnoreCase))
            .toList();
    found.addAll(matches);
    return !matches.isEmpty();
  }

  private void addFiles(Selection selection, boolean isOnlySource) throws IOException {
    selections.add(selection);
    boolean isAlone = isOnlySource && selection.isOneFile();
    List<Path> files = selection.files();
    if (files.isEmpty()) {
      throw Refusal.of(NOT_FOUND, "There is no data file at %s.", selection)
          .next(
              "Weir looks for CSV, TSV, .xlsx, Parquet, JSON and SQLite files. '**' goes into"
                  + " subfolders.");
    }
    for (Path other : selection.others()) {
      skipped.add(other + (Files.isDirectory(other) ? " (a folder)" : " (not a data file)"));
    }
    for (Path file : files) {
      try {
        Input.requirePlain(file);
        switch (Format.of(file)) {
          case WORKBOOK -> addSheets(file);
          case SQLITE -> addSqlite(file);
          case DELIMITED, JSON, PARQUET, FOREIGN, UNKNOWN ->
              items.add(new Item(new Input.File(file), Optional.empty(), plain(stem(file))));
        }
      } catch (Refusal | IOException e) {
        if (isAlone) {
          throw e;
        }
        faults.add(new Fault(file.toString(), e));
      }
    }
  }

  private void addSheets(Path file) throws IOException {
    List<String> chosen = new ArrayList<>();
    try (Workbook workbook = Workbook.open(file)) {
      for (String sheet : workbook.sheets()) {
        candidates.add(sheet);
        Optional<String> reason =
            wanted.isEmpty() ? workbook.reasonToSkip(sheet) : Optional.empty();
        reason.ifPresent(why -> skipped.add("%s, sheet '%s' (%s)".formatted(file, sheet, why)));
        if (wanted.isEmpty() ? reason.isEmpty() : isWanted(sheet)) {
          chosen.add(sheet);
        }
      }
      boolean isAlone = wanted.isEmpty() ? chosen.size() == 1 : workbook.sheets().size() == 1;
      for (String sheet : chosen) {
        items.add(
            new Item(
                new Input.File(file, Optional.of(sheet)),
                Optional.empty(),
                plain(isAlone ? stem(file) : stem(file) + " " + sheet)));
      }
    }
  }

  private static String stem(Path file) {
    return MoreFiles.getNameWithoutExtension(
        Path.of(String.valueOf(file.getFileName()).replaceFirst("(?i)\\.gz$", "")));
  }

  /// `Sales Q1 (final)` is `sales_q1_final`, which SQL takes without quotes.
  private static String plain(String name) {
    String words =
        Normalizer.normalize(name, Normalizer.Form.NFC)
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^\\p{L}\\p{M}\\p{N}_]+", " ")
            .strip()
            .replace(' ', '_');
    return words.isEmpty() ? "data" : words;
  }
}
