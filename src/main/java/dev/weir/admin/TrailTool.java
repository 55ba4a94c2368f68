package dev.weir.admin;

import dev.weir.access.Trail;
import dev.weir.access.audit.AuditRecord;
import dev.weir.access.audit.AuditTable;
import dev.weir.tool.Audience;
import dev.weir.tool.Call;
import dev.weir.tool.Default;
import dev.weir.tool.Doc;
import dev.weir.tool.Effect;
import dev.weir.tool.Range;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolset;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/// The tool with which a person reads the audit trail.
///
/// @param ownDoors those of the console, whose calls would crowd out the agents'
public record TrailTool(Trail trail, List<String> ownDoors) {
  public static final String NAME = "list_calls";

  record Request(
      @Doc("Keep the calls of the user with this name.") Optional<String> user,
      @Doc("Keep the calls that were refused.") @Default("false") boolean refusedOnly,
      @Doc("Add the calls that were made in the console.") @Default("false") boolean withConsole,
      @Doc("How many calls.") @Default("200") @Range(min = 1, max = 1000) int limit) {}

  record Listing(List<AuditRecord> calls) {}

  public Tool tool() {
    return Tool.named(NAME, Toolset.ADMIN)
        .describedAs("Lists the newest calls that you may know of.")
        .thatOnly(Effect.READS)
        .handling(Request.class, this::list)
        .listedTo(Audience.EVERYONE);
  }

  private Listing list(Call call, Request request) {
    AuditTable.Search search =
        new AuditTable.Search(
            Instant.EPOCH,
            request.user(),
            Optional.empty(),
            Optional.empty(),
            request.refusedOnly(),
            request.limit());
    return new Listing(
        trail.find(call.caller(), search, request.withConsole() ? List.of() : ownDoors));
  }
}
