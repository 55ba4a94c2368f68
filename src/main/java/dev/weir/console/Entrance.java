package dev.weir.console;

import dev.weir.access.BrowserSessions;
import dev.weir.access.FirstAdministrator;
import dev.weir.access.audit.Audit;
import dev.weir.access.audit.AuditRecord;
import dev.weir.tool.Caller;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;

/// What the console needs to let people in.
public record Entrance(
    BrowserSessions sessions, FirstAdministrator firstAdministrator, Audit audit) {
  /// Notes a sign-in in the audit trail.
  void note(Caller caller, String way, Duration taken) {
    audit.record(
        new Audit.Ended(
            caller,
            Console.DOOR,
            "sign_in",
            Map.of("with", way),
            AuditRecord.OK,
            OptionalLong.empty(),
            taken));
  }
}
