package dev.weir.lakehouse.tools;

import dev.weir.access.Teams;
import dev.weir.access.share.Share;
import dev.weir.access.share.SharedObject;
import dev.weir.access.share.Shares;
import dev.weir.lakehouse.DatabaseRow;
import dev.weir.lakehouse.Lakehouse;
import dev.weir.tool.Caller;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// A share, with what its recipient is told about it.
///
/// @param team through which the caller receives it
record ReceivedShare(
    Share share,
    Optional<String> team,
    DatabaseRow database,
    String ownerName,
    Set<SharedObject> objects) {

  static List<ReceivedShare> by(Caller caller, Lakehouse lakehouse) {
    return lakehouse
        .store()
        .read(
            control -> {
              Shares shares = lakehouse.rights().shares(control);
              List<ReceivedShare> received = new ArrayList<>();
              for (Share share : shares.receivedBy(caller)) {
                DatabaseRow database = DatabaseRow.find(control, share.database()).orElseThrow();
                received.add(
                    new ReceivedShare(
                        share,
                        share.team().filter(_ -> !(caller instanceof Caller.Outsider)),
                        database,
                        Teams.require(control, database.team()).name(),
                        shares.granted(share)));
              }
              return received;
            });
  }
}
