package dev.weir.access.share;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/// Read access to named objects of one database, for another team, an outside party, or both.
///
/// @param team the recipient team's id
/// @param clientId by which the outside party signs in
/// @param objects as they were saved. A rename or a drop makes the [Shares#granted] ones differ
public record Share(
    String id,
    String database,
    String name,
    Optional<String> team,
    Optional<String> clientId,
    Notes notes,
    List<SharedObject> objects,
    Optional<Governance> governance,
    Optional<Instant> expiresAt,
    long createdAt,
    String createdBy) {

  /// What describes a share, and grants nothing.
  public record Notes(String description, String recipient, String contact, boolean isListed) {}

  public Share {
    objects = List.copyOf(objects);
  }

  /// With new values for all that may change.
  public Share amended(
      Notes newNotes,
      List<SharedObject> newObjects,
      Optional<Governance> newGovernance,
      Optional<Instant> newExpiry) {
    return new Share(
        id,
        database,
        name,
        team,
        clientId,
        newNotes,
        newObjects,
        newGovernance,
        newExpiry,
        createdAt,
        createdBy);
  }
}
