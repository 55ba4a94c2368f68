package dev.weir.cli;

import dev.weir.config.Folders;
import dev.weir.config.Sizes;
import dev.weir.config.TempFolder;
import dev.weir.lakehouse.Custody;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.TableName;
import dev.weir.lakehouse.Unfinished;
import dev.weir.lakehouse.upkeep.Maintenance;
import dev.weir.lakehouse.upkeep.Policy;
import dev.weir.lakehouse.upkeep.Report;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "maintain",
    description = {
      "Compact small files, expire old snapshots and remove unused files.",
      "It is safe while servers and writers run."
    })
final class MaintainCommand extends WeirCommand {
  /// As Spark's procedure has it: below this, the files of a running job look like orphans.
  private static final Duration LEAST_SAFE_GRACE = Duration.ofDays(1);

  @Parameters(paramLabel = "NS.TABLE", arity = "0..1", description = "By default, all tables.")
  Optional<String> table = Optional.empty();

  @Option(
      names = "--database",
      paramLabel = "NAME",
      description = "By default, all but attached catalogs.")
  Optional<String> database = Optional.empty();

  @Option(
      names = "--history",
      paramLabel = "AGE",
      description = "Keep snapshots this long, unless a table sets its own age. By default 7d.")
  String history = "7d";

  @Option(
      names = "--grace",
      paramLabel = "AGE",
      description = "Remove nothing that was written or current this recently. By default 3d.")
  String grace = "3d";

  @Option(
      names = "--idle",
      description = "Nothing else reads or writes now, so --grace may be under 1d.")
  boolean isIdle;

  @Option(names = "--dry-run", description = "Only say what would be done.")
  boolean isDryRun;

  @Mixin Output output = new Output();

  private final List<Report> reports = new ArrayList<>();

  @Override
  Map<String, String> changes() {
    String changed =
        reports.stream()
            .filter(Report::hasChanges)
            .map(MaintainCommand::label)
            .collect(Collectors.joining(", "));
    return isDryRun || changed.isEmpty() ? Map.of() : Map.of("table", changed);
  }

  @Override
  void run(Weir weir) throws IOException, InterruptedException {
    Policy policy =
        new Policy(
            InstantSource.system(), age("--history", history), age("--grace", grace), isDryRun);
    if (policy.grace().compareTo(LEAST_SAFE_GRACE) < 0 && !isIdle && !isDryRun) {
      throw Refusal.of(
              CommonCode.INVALID_ARGUMENT,
              "With --grace under 1d, the files of a running load or query could be deleted.")
          .next("Give a longer one, or stop all servers and writers and add --idle.");
    }
    Optional<TableName> only = table.map(TableName::parse);
    List<Custody> chosen = choose(weir, only);
    Unfinished.Cleared cleared =
        isDryRun || only.isPresent() || database.isPresent()
            ? Unfinished.Cleared.NOTHING
            : new Unfinished(weir.lakehouse()).clear();
    if (!chosen.isEmpty() || Files.exists(weir.workspace().state())) {
      try (TempFolder aside = new TempFolder(Folders.createPrivate(weir.workspace().state()))) {
        if (!isDryRun) {
          aside.clearLeftovers();
          weir.temp().clearLeftovers();
        }
        for (Custody each : chosen) {
          reports.addAll(new Maintenance(weir.workspace(), aside, policy).run(each, only));
        }
      }
    }
    print(cleared.remarks());
    List<String> failed =
        Stream.concat(
                cleared.failed().stream(),
                reports.stream()
                    .filter(report -> !report.failures().isEmpty())
                    .map(MaintainCommand::label))
            .toList();
    if (!failed.isEmpty()) {
      throw Refusal.of(CommonCode.CONFLICT, "Upkeep failed for %s.", String.join(", ", failed))
          .next("The rest is done.");
    }
  }

  private List<Custody> choose(Weir weir, Optional<TableName> only) {
    Optional<Database> named = database.map(name -> weir.lakehouse().named(Caller.OWNER, name));
    if (named.filter(Database::isAttached).isPresent()) {
      throw Refusal.of(
              CommonCode.UNSUPPORTED,
              "Database '%s' is an attached catalog, whose files are not Weir's.",
              named.get().name())
          .next("Maintain it with that catalog's own tools.");
    }
    List<Custody> all =
        Custody.all(weir.lakehouse(), weir.store()).stream()
            .filter(each -> named.map(one -> one.id().equals(each.id())).orElse(true))
            .toList();
    if (only.isEmpty()) {
      return all;
    }
    List<Custody> holders =
        all.stream().filter(each -> each.metadataLocation(only.get()).isPresent()).toList();
    if (holders.isEmpty()) {
      throw Refusal.of(CommonCode.NOT_FOUND, "There is no table '%s'.", only.get().dotted())
          .suggesting(
              Spelling.closest(
                  only.get().dotted(),
                  all.stream()
                      .flatMap(each -> each.entries().stream())
                      .filter(Custody.Entry::isTable)
                      .map(entry -> entry.name().dotted())
                      .toList()));
    }
    if (holders.size() > 1) {
      throw Refusal.of(
              CommonCode.CONFLICT,
              "%d databases have a table '%s'.",
              holders.size(),
              only.get().dotted())
          .next("Give --database.");
    }
    return holders;
  }

  private void print(List<String> cleared) {
    List<Report> shown =
        reports.stream().filter(report -> output.isJson || report.hasChanges()).toList();
    if (!shown.isEmpty()) {
      output.table(
          shown,
          List.of(
              "database",
              "table",
              "files compacted",
              "snapshots expired",
              "files removed",
              "freed"),
          MaintainCommand::row);
    }
    for (Report report : reports) {
      Stream.concat(report.notes().stream(), report.failures().stream())
          .forEach(note -> output.remark(label(report) + ": " + note));
    }
    cleared.forEach(output::remark);
    if (shown.isEmpty() && !cleared.isEmpty()) {
      return;
    }
    String freed = Sizes.of(reports.stream().mapToLong(Report::bytesFreed).sum());
    output.remark(
        shown.isEmpty()
            ? "Nothing to do."
            : (isDryRun ? "Would free %s. Nothing was changed." : "Freed %s.").formatted(freed));
  }

  private static List<String> row(Report report) {
    Report.Compacted compacted = report.compacted();
    return List.of(
        report.database(),
        report.table().equals(Report.NO_TABLE) ? "(none)" : report.table(),
        compacted.dataFiles() == 0
            ? "0"
            : (compacted.dataFiles() + compacted.deleteFiles()) + " into " + compacted.newFiles(),
        Integer.toString(report.snapshotsExpired()),
        Long.toString(report.filesRemoved()),
        Sizes.of(report.bytesFreed()));
  }

  private static String label(Report report) {
    return report.table().equals(Report.NO_TABLE)
        ? report.database()
        : report.table() + " in " + report.database();
  }

  private static Duration age(String flag, String text) {
    return Ages.parse(text)
        .orElseThrow(
            () ->
                Refusal.of(CommonCode.INVALID_ARGUMENT, "%s cannot be '%s'.", flag, text)
                    .next("Give an age such as 30m, 12h or 7d."));
  }
}
