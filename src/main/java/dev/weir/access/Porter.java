package dev.weir.access;

import dev.weir.access.audit.Audit;
import dev.weir.access.audit.AuditRecord;
import dev.weir.access.audit.Subjects;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Doorkeeper;
import dev.weir.tool.Outcome;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolset;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/// Asks [Rights] who may use a door's tools, and gives each call to the audit trail.
public record Porter(Rights rights, Audit audit, String door) implements Doorkeeper {
  @Override
  public Predicate<Tool> listedTo(Caller caller) {
    return rights.usableTools(caller);
  }

  @Override
  public void admit(Caller caller, Tool tool) {
    if (tool.toolset() == Toolset.ADMIN) {
      rights.requirePlatformAdmin(caller);
    } else {
      Rights.requireLinked(caller);
    }
  }

  @Override
  public void note(Call call, String tool, JsonNode arguments, Outcome outcome, Duration taken) {
    boolean isRefused = outcome instanceof Outcome.Refused;
    audit.record(
        new Audit.Ended(
            call.caller(),
            door,
            tool,
            Subjects.of(arguments),
            outcome instanceof Outcome.Refused refused ? refused.code().label() : AuditRecord.OK,
            isRefused ? OptionalLong.empty() : call.tally().rows(),
            taken));
  }
}
