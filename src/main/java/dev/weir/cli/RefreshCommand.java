package dev.weir.cli;

import dev.weir.lakehouse.Loader;
import dev.weir.lakehouse.Refresher;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "refresh", description = "Load again the tables whose sources have changed.")
final class RefreshCommand extends WeirCommand {
  @Parameters(paramLabel = "NS.TABLE", description = "By default, all that remember a source.")
  List<String> tables = new ArrayList<>();

  @Option(names = "--database", paramLabel = "NAME", description = "By default, all.")
  Optional<String> database = Optional.empty();

  @Option(names = "--list", description = "Only show each table's source, and whether it changed.")
  boolean lists;

  @Option(names = "--forget", description = "Keep the named tables, and forget their sources.")
  boolean forgets;

  @Mixin Output output = new Output();

  private record Line(String database, String table, String state, String source) {}

  private final Set<String> changed = new LinkedHashSet<>();

  @Override
  Map<String, String> changes() {
    return changed.isEmpty() ? Map.of() : Map.of("table", String.join(", ", changed));
  }

  @Override
  void run(Weir weir) throws IOException, InterruptedException {
    if (forgets && (lists || tables.isEmpty())) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT, "--forget takes the names of tables, and no --list.");
    }
    Refresher refresher = new Refresher(weir.lakehouse());
    List<Refresher.Tracked> chosen =
        choose(
            refresher.tables(
                Caller.OWNER,
                database.map(name -> weir.lakehouse().named(Caller.OWNER, name).id())));
    if (chosen.isEmpty()) {
      output.remark("No table remembers a source. Those that 'weir load' makes do.");
    } else if (lists) {
      list(chosen);
    } else if (forgets) {
      for (Refresher.Tracked table : chosen) {
        refresher.forget(Caller.OWNER, table);
        changed.add(label(table));
        output.report(
            Loading.Change.of("forgotten", table.databaseName(), table.table()),
            TextTable.printable("Forgot the source of " + label(table) + ".") + "\n");
      }
    } else {
      refresh(weir, refresher, chosen);
    }
  }

  private List<Refresher.Tracked> choose(List<Refresher.Tracked> all) {
    for (String name : tables) {
      List<Refresher.Tracked> found = all.stream().filter(table -> isNamed(table, name)).toList();
      if (found.isEmpty()) {
        throw Refusal.of(CommonCode.NOT_FOUND, "No table '%s' remembers a source.", name)
            .suggesting(
                Spelling.closest(name, all.stream().map(table -> table.table().dotted()).toList()))
            .next("'weir refresh --list' shows those that do.");
      }
      if (found.size() > 1) {
        throw Refusal.of(CommonCode.CONFLICT, "%d tables are named '%s'.", found.size(), name)
            .next("Give its namespace and --database.");
      }
    }
    return all.stream()
        .filter(table -> tables.isEmpty() || tables.stream().anyMatch(name -> isNamed(table, name)))
        .toList();
  }

  private static boolean isNamed(Refresher.Tracked table, String name) {
    return table.table().dotted().equals(name) || table.table().name().equals(name);
  }

  private void list(List<Refresher.Tracked> chosen) {
    output.table(
        chosen.stream()
            .map(
                table ->
                    new Line(
                        table.databaseName(),
                        table.table().dotted(),
                        table.state().name().toLowerCase(Locale.ROOT),
                        table.input().label()))
            .toList(),
        List.of("database", "table", "state", "source"),
        line -> List.of(line.database(), line.table(), line.state(), line.source()));
  }

  private void refresh(Weir weir, Refresher refresher, List<Refresher.Tracked> chosen)
      throws IOException, InterruptedException {
    try (Loading loading = new Loading(weir, output, err())) {
      for (Refresher.Tracked table : chosen) {
        loading.attempt(
            label(table),
            (loader, call) -> {
              Optional<Loader.Loaded> loaded = refresher.refresh(call, loader, table);
              if (loaded.isEmpty()) {
                loading.tell(
                    Loading.Change.of("unchanged", table.databaseName(), table.table()),
                    label(table) + " is up to date.");
                return;
              }
              changed.add(label(table));
              loading.tell(
                  Loading.Change.loaded(table.databaseName(), table.table(), loaded.get()),
                  "Reloaded %s: %s."
                      .formatted(label(table), Loading.count(loaded.get().rows(), "row")));
              loaded.get().notes().forEach(note -> loading.say("  " + note));
            });
      }
      loading.requireNoFailures("refreshed");
    }
  }

  private static String label(Refresher.Tracked table) {
    return table.table().dotted() + " in " + table.databaseName();
  }
}
