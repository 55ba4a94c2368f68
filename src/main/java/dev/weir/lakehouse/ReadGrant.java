package dev.weir.lakehouse;

import dev.weir.scratch.Grant;
import dev.weir.tool.Caller;

/// A caller's right to read a database, on which scratch tables made from it rest.
public record ReadGrant(Lakehouse lakehouse, Caller caller, String databaseId) implements Grant {
  @Override
  public boolean holds() {
    return lakehouse.mayRead(caller, databaseId);
  }
}
