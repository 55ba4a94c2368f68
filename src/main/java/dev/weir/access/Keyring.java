package dev.weir.access;

import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.Optional;

/// Who may see, make and remove which keys. Users manage their own. A platform administrator also
/// sees and removes everybody's, and gives a new user a first one.
public record Keyring(Accounts accounts) {
  public List<Keys.Key> visibleTo(Caller caller) {
    return accounts.rights().isPlatformAdmin(caller)
        ? accounts.keys().list()
        : accounts.keys().list(user(caller));
  }

  public String create(Caller caller, String title, Optional<Long> minutes) {
    return accounts.keys().create(user(caller), Keys.Style.WEIR, title, minutes);
  }

  public void remove(Caller caller, String id) {
    if (accounts.rights().isPlatformAdmin(caller)) {
      accounts.keys().remove(id);
    } else {
      accounts.keys().removeOwn(user(caller), id);
    }
  }

  /// Adds a user, and returns their key.
  public String welcome(Caller caller, String name, Teams.Seat seat) {
    accounts.rights().requirePlatformAdmin(caller);
    Keys.requireLasting(caller, Optional.empty());
    return accounts
        .keys()
        .create(
            accounts
                .users()
                .add(new Users.NewUser(name, List.of(seat), AccessLevel.MEMBER, false)));
  }

  private static Caller.User user(Caller caller) {
    Rights.requireLinked(caller);
    if (caller instanceof Caller.User user) {
      return user;
    }
    throw Refusal.of(CommonCode.FORBIDDEN, "Only users have keys.");
  }
}
