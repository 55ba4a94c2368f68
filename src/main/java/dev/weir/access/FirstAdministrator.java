package dev.weir.access;

import dev.weir.store.Names;
import dev.weir.store.Store;
import dev.weir.store.Transaction;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Lets whoever started the server become the first platform administrator, once.
public final class FirstAdministrator {
  private static final Duration LIFETIME = Duration.ofHours(1);
  private static final int INVITATION_BYTES = 24;

  private record Invitation(String hash, long end) {}

  private final Store store;
  private final InstantSource clock;

  /// Serving a plain folder must not put a workspace in it.
  private volatile Optional<Invitation> unstored = Optional.empty();

  public FirstAdministrator(Store store, InstantSource clock) {
    this.store = store;
    this.clock = clock;
  }

  /// Whether the workspace has one.
  public boolean exists() {
    return store.read(FirstAdministrator::existsIn);
  }

  /// A secret that lasts an hour. Empty once there are users, as others may then read the log.
  public Optional<String> invite() {
    if (store
        .read(control -> control.first(row -> row.getString(1), "SELECT id FROM users LIMIT 1"))
        .isPresent()) {
      return Optional.empty();
    }
    String secret = Secrets.random(INVITATION_BYTES);
    Invitation invitation =
        new Invitation(Secrets.hash(secret), clock.instant().plus(LIFETIME).toEpochMilli());
    if (store.exists()) {
      store.write(
          control -> {
            control.update("DELETE FROM invitations WHERE expires_at <= ?", clock.millis());
            return control.update(
                "INSERT INTO invitations VALUES (?, ?)", invitation.hash(), invitation.end());
          });
    } else {
      unstored = Optional.of(invitation);
    }
    return Optional.of(secret);
  }

  /// The new user also administers the default team, and so sees what has been loaded. An unfit
  /// name or password leaves the invitation open.
  public void accept(String secret, String name, String password) {
    if (!isOpen(Secrets.hash(secret))) {
      throw spent();
    }
    Names.check("user", name);
    PasswordHash hash = PasswordHash.of(password);
    store.write(
        control -> {
          if (existsIn(control)) {
            throw spent();
          }
          Caller.User user =
              Users.add(control, new Users.NewUser(name, Role.ADMIN, AccessLevel.ADMIN, true));
          control.update(
              "UPDATE users SET password_hash = ? WHERE id = ?", hash.stored(), user.id());
          return control.update("DELETE FROM invitations");
        });
    unstored = Optional.empty();
  }

  private boolean isOpen(String hash) {
    List<Invitation> stored =
        store.read(
            control ->
                control.list(
                    row -> new Invitation(row.getString(1), row.getLong(2)),
                    "SELECT sha256, expires_at FROM invitations"));
    return Stream.concat(stored.stream(), unstored.stream())
        .anyMatch(each -> each.hash().equals(hash) && clock.millis() < each.end());
  }

  private static boolean existsIn(Transaction control) {
    return control
        .first(row -> row.getString(1), "SELECT id FROM users WHERE is_platform_admin")
        .isPresent();
  }

  private static Refusal spent() {
    return Refusal.of(CommonCode.FORBIDDEN, "This link has been used, or has expired.")
        .next("Sign in. If there is no user yet, start 'weir serve' again for a new link.");
  }
}
