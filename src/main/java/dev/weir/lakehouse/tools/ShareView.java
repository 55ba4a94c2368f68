package dev.weir.lakehouse.tools;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.weir.access.Teams;
import dev.weir.access.share.Governance;
import dev.weir.access.share.Share;
import dev.weir.access.share.SharedObject;
import dev.weir.access.share.Shares;
import dev.weir.lakehouse.Lakehouse;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A share as its owners see it.
@JsonInclude(JsonInclude.Include.NON_NULL)
record ShareView(
    String id,
    String name,
    String recipient,
    boolean external,
    Optional<String> recipientTeam,
    Optional<String> recipientTeamName,
    boolean listed,
    String contact,
    String description,
    String database,
    List<Item> objects,
    List<SharedObject> extraGrants,
    boolean governedOnly,
    @JsonUnwrapped @Nullable Governance governance,
    Optional<String> expiresAt,
    long createdAt,
    String createdBy,
    Optional<String> clientId,
    String status) {

  /// @param granted false once the object has been dropped or renamed
  record Item(@JsonUnwrapped SharedObject object, boolean granted) {}

  static List<ShareView> listed(Lakehouse lakehouse, Function<Shares, List<Share>> wanted) {
    return lakehouse
        .store()
        .read(
            control -> {
              Shares shares = lakehouse.rights().shares(control);
              return wanted.apply(shares).stream().map(share -> of(share, shares)).toList();
            });
  }

  static ShareView of(Share share, Shares shares) {
    Set<SharedObject> granted = shares.granted(share);
    return new ShareView(
        share.id(),
        share.name(),
        share.notes().recipient(),
        share.clientId().isPresent(),
        share.team(),
        share.team().flatMap(team -> Teams.find(shares.control(), team)).map(Teams.Team::name),
        share.notes().isListed(),
        share.notes().contact(),
        share.notes().description(),
        share.database(),
        share.objects().stream().map(object -> new Item(object, granted.contains(object))).toList(),
        granted.stream().filter(object -> !share.objects().contains(object)).toList(),
        share.governance().isPresent(),
        share.governance().orElse(null),
        share.expiresAt().map(Instant::toString),
        share.createdAt(),
        share.createdBy(),
        share.clientId(),
        // A share ends in one transaction, so none is ever "revoking".
        "active");
  }
}
