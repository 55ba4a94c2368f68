package dev.weir.cli;

import static java.util.stream.Collectors.joining;

import dev.weir.access.audit.AuditRecord;
import dev.weir.access.audit.AuditTable;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.wiring.Weir;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "audit", description = "Show who called what, the newest last.")
final class AuditCommand extends WeirCommand {

  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description = "An age such as 30m, 12h or 7d, or an ISO date or instant (UTC).")
  Optional<String> since = Optional.empty();

  @Option(names = "--user", paramLabel = "NAME", description = "Only this caller's, by name or id.")
  Optional<String> user = Optional.empty();

  @Option(
      names = "--tool",
      paramLabel = "NAME",
      description = "Only this tool's, route's or command's.")
  Optional<String> tool = Optional.empty();

  @Option(
      names = "--object",
      paramLabel = "NAME",
      description = "Only calls that name this table, model or id.")
  Optional<String> object = Optional.empty();

  @Option(names = "--refused", description = "Only refusals.")
  boolean wantsRefusalsOnly;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "How many of the newest; by default 100.")
  int limit = 100;

  @Mixin Output output = new Output();

  @Override
  void run(Weir weir) {
    if (limit < 1) {
      throw Refusal.of(CommonCode.INVALID_ARGUMENT, "--limit must be at least 1.");
    }
    Instant from = since.map(AuditCommand::instant).orElse(Instant.EPOCH);
    List<AuditRecord> records =
        weir.audit()
            .table()
            .find(new AuditTable.Search(from, user, tool, object, wantsRefusalsOnly, limit))
            .reversed();
    output.table(
        records,
        List.of("time (UTC)", "who", "door", "call", "outcome", "rows", "ms", "objects"),
        AuditCommand::row);
  }

  private static List<String> row(AuditRecord record) {
    return List.of(
        record.at().truncatedTo(ChronoUnit.SECONDS).toString(),
        record.callerName().isEmpty() ? record.callerId() : record.callerName(),
        record.door(),
        record.action(),
        record.outcome(),
        record.rows().isPresent() ? Long.toString(record.rows().getAsLong()) : "",
        String.format(Locale.ROOT, "%.1f", record.micros() / 1e3),
        record.objects().entrySet().stream().map(Object::toString).collect(joining(" ")));
  }

  private static Instant instant(String text) {
    Optional<Duration> age = Ages.parse(text);
    try {
      if (age.isPresent()) {
        return Instant.now().minus(age.get());
      }
      return text.contains("T")
          ? Instant.parse(text)
          : LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC);
    } catch (DateTimeException _) {
      throw Refusal.of(CommonCode.INVALID_ARGUMENT, "--since cannot be '%s'.", text)
          .next(
              "Give an age such as 12h or 7d, a date such as 2026-01-31, or 2026-01-31T08:00:00Z.");
    }
  }
}
