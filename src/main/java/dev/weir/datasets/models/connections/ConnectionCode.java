package dev.weir.datasets.models.connections;

import dev.weir.tool.Code;
import dev.weir.tool.Refusal;

/// Why an outside database gave no rows.
public enum ConnectionCode implements Code {
  CONNECTION_FAILED;

  public static Refusal failed(Database database, String cause) {
    return Refusal.of(CONNECTION_FAILED, "The connection '%s' failed: %s.", database.name(), cause)
        .next("Its uri is in squirrels.yml.");
  }
}
