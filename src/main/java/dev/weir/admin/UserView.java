package dev.weir.admin;

import dev.weir.access.Teams;
import dev.weir.access.Users;
import dev.weir.store.Store;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A user or service account, as administrators see it.
///
/// @param teams the ids of the teams in `memberships`
record UserView(
    String id,
    String name,
    List<Teams.Seat> memberships,
    List<String> teams,
    boolean platformAdmin,
    long createdAt,
    Identity identity) {

  /// The account at the OIDC issuer.
  ///
  /// @param status `linked`, `pending` while the account has yet to be made, or `none`
  /// @param managed whether Weir made the account
  public record Identity(String status, @Nullable String subject, boolean managed) {
    static final Identity NONE = new Identity("none", null, false);
  }

  static UserView of(Users.Account account, Store store) {
    String id = account.user().id();
    return store.read(
        control -> {
          List<Teams.Seat> seats = Teams.seats(control, account.user());
          return new UserView(
              id,
              account.user().name(),
              seats,
              seats.stream().map(Teams.Seat::team).toList(),
              account.isPlatformAdmin(),
              account.createdAt(),
              control
                  .first(
                      row ->
                          new Identity(
                              row.getString(1) == null ? "pending" : "linked",
                              row.getString(1),
                              row.getBoolean(2)),
                      "SELECT subject, is_managed FROM identities WHERE user_id = ?",
                      id)
                  .orElse(Identity.NONE));
        });
  }
}
