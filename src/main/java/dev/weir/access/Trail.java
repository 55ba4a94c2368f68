package dev.weir.access;

import dev.weir.access.audit.Audit;
import dev.weir.access.audit.AuditRecord;
import dev.weir.access.audit.AuditTable;
import dev.weir.tool.Caller;
import java.util.List;
import java.util.Optional;

/// The audit trail as a caller may read it: a platform administrator everybody's calls, and a user
/// their own.
public record Trail(Rights rights, Audit audit) {
  /// The newest first, without those that came through one of `hiddenDoors`.
  public List<AuditRecord> find(Caller caller, AuditTable.Search search, List<String> hiddenDoors) {
    return audit.table().find(search, new AuditTable.Scope(onlyCallsOf(caller), hiddenDoors));
  }

  private Optional<String> onlyCallsOf(Caller caller) {
    if (rights.isPlatformAdmin(caller)) {
      return Optional.empty();
    }
    Rights.requireLinked(caller);
    return Optional.of(caller.id());
  }
}
