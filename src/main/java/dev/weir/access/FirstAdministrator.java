package dev.weir.access;

import dev.weir.store.Names;
import dev.weir.store.Store;
import dev.weir.store.Transaction;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;

/// Lets whoever started the server become the first platform administrator, once.
public final class FirstAdministrator {
  private static final Duration LIFETIME = Duration.ofHours(1);
  private static final int INVITATION_BYTES = 24;

  private record Invitation(String hash, Instant end) {}

  private final Store store;
  private final InstantSource clock;
  private Optional<Invitation> open = Optional.empty();

  public FirstAdministrator(Store store, InstantSource clock) {
    this.store = store;
    this.clock = clock;
  }

  /// A secret that lasts an hour, in this process. Empty if there is an administrator.
  public synchronized Optional<String> invite() {
    if (store.read(FirstAdministrator::exists)) {
      return Optional.empty();
    }
    String secret = Secrets.random(INVITATION_BYTES);
    open = Optional.of(new Invitation(Secrets.hash(secret), clock.instant().plus(LIFETIME)));
    return Optional.of(secret);
  }

  /// The new user also administers the default team, and so sees what has been loaded. An unfit
  /// name or password leaves the invitation open.
  synchronized void accept(String secret, String name, String password) {
    if (open.filter(
            each ->
                each.hash().equals(Secrets.hash(secret)) && clock.instant().isBefore(each.end()))
        .isEmpty()) {
      throw spent();
    }
    Names.check("user", name);
    PasswordHash hash = PasswordHash.of(password);
    store.write(
        control -> {
          if (exists(control)) {
            throw spent();
          }
          Caller.User user =
              Users.add(control, new Users.NewUser(name, Role.ADMIN, AccessLevel.ADMIN, true));
          return control.update(
              "UPDATE users SET password_hash = ? WHERE id = ?", hash.stored(), user.id());
        });
    open = Optional.empty();
  }

  private static boolean exists(Transaction control) {
    return control
        .first(row -> row.getString(1), "SELECT id FROM users WHERE is_platform_admin")
        .isPresent();
  }

  private static Refusal spent() {
    return Refusal.of(CommonCode.FORBIDDEN, "This link has been used, or has expired.")
        .next(
            "Sign in. If there is no administrator yet, start 'weir serve' again for a new link.");
  }
}
