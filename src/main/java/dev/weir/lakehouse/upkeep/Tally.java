package dev.weir.lakehouse.upkeep;

import dev.weir.lakehouse.storage.StoredFile;
import dev.weir.tool.DiskFull;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/// Gathers the [Report]s of one database as the steps go.
final class Tally {
  private static final class Line {
    Report.Compacted compacted = Report.Compacted.NOTHING;
    int snapshots;
    long files;
    long bytes;
    final List<String> notes = new ArrayList<>();
    final List<String> failures = new ArrayList<>();
  }

  private final Map<String, Line> lines = new LinkedHashMap<>();

  void compacted(String table, Report.Compacted compacted) {
    line(table).compacted = compacted;
  }

  void expired(String table, int snapshots) {
    line(table).snapshots = snapshots;
  }

  void removed(String table, List<StoredFile> files) {
    for (StoredFile file : files) {
      line(table).files++;
      line(table).bytes += file.bytes();
    }
  }

  void note(String table, String note) {
    line(table).notes.add(note);
  }

  /// One table's trouble does not stop the others, but a cancel does.
  void failed(String table, String consequence, Exception cause) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    Exception told = DiskFull.isCauseOf(cause) ? DiskFull.refusal() : cause;
    String text =
        consequence + ": " + Objects.requireNonNullElse(told.getMessage(), told.toString());
    (cause instanceof LeftAlone ? line(table).notes : line(table).failures)
        .add(text.endsWith(".") ? text : text + ".");
  }

  List<Report> reports(String database) {
    List<Report> reports = new ArrayList<>();
    lines.forEach(
        (table, line) ->
            reports.add(
                new Report(
                    database,
                    table,
                    line.compacted,
                    line.snapshots,
                    line.files,
                    line.bytes,
                    List.copyOf(line.notes),
                    List.copyOf(line.failures))));
    return reports;
  }

  private Line line(String table) {
    return lines.computeIfAbsent(table, _ -> new Line());
  }
}
