package dev.weir.access;

import com.google.common.base.Ascii;
import dev.weir.store.Store;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/// Users' passwords. Only a slow hash of each is stored.
public final class Passwords {
  private static final int MOST_WAITING = 32;

  private record Stored(Caller.User user, PasswordHash hash) {}

  private final Store store;
  private final InstantSource clock;
  private final Attempts attempts;

  /// Anyone may ask for a hash to be computed, so they get one core between them, and a short
  /// queue.
  private final Semaphore turn = new Semaphore(1, true);

  public Passwords(Store store, InstantSource clock) {
    this.store = store;
    this.clock = clock;
    attempts = new Attempts(clock);
  }

  /// Also ends the user's sessions. API keys go on working.
  public void set(Caller.User user, String password) {
    replace(user, PasswordHash.of(password));
  }

  private void replace(Caller.User user, PasswordHash hash) {
    store.write(
        database -> {
          database.update("DELETE FROM sessions WHERE user_id = ?", user.id());
          return database.update(
              "UPDATE users SET password_hash = ?, password_set_at = ? WHERE id = ?",
              hash.stored(),
              clock.millis(),
              user.id());
        });
  }

  /// Sets the password unless it is the user's already, so that a restart ends no sessions. That is
  /// slow, so it is done in the background, and only those who log in wait for it.
  public void ensure(Caller.User user, String password) {
    PasswordHash.requireFit(password);
    PasswordHash present = find(user.name()).map(Stored::hash).orElse(PasswordHash.NONE);
    turn.acquireUninterruptibly();
    Thread.ofPlatform()
        .name("password")
        .daemon()
        .start(
            () -> {
              try {
                if (present.equals(PasswordHash.NONE) || !present.matches(password)) {
                  set(user, password);
                }
              } finally {
                turn.release();
              }
            });
  }

  /// Returns proof of the new password.
  public Proof change(Caller.User user, String old, String password) throws InterruptedException {
    Proof _ = check(user.name(), old);
    PasswordHash hash = PasswordHash.of(password);
    replace(user, hash);
    return new Proof(new Stored(user, hash));
  }

  /// That someone knew a user's password. It is worth nothing once that password has changed.
  public static final class Proof {
    final Caller.User user;
    final String hash;

    private Proof(Stored stored) {
      user = stored.user();
      hash = stored.hash().stored();
    }

    public Caller.User user() {
      return user;
    }
  }

  /// Refuses a wrong name and a wrong password in the same words, and after the same time.
  public Proof check(String name, String password) throws InterruptedException {
    if (turn.getQueueLength() >= MOST_WAITING) {
      throw Refusal.of(CommonCode.BUSY, "Too many people are logging in.")
          .next("Try again in a few seconds.");
    }
    String tried = Ascii.truncate(Ascii.toLowerCase(name), Users.LONGEST_NAME, "");
    turn.acquire();
    try {
      attempts.count(tried);
      Optional<Stored> stored = find(name);
      if (!stored.map(Stored::hash).orElse(PasswordHash.NONE).matches(password)) {
        throw incorrect();
      }
      attempts.forgive(tried);
      return new Proof(stored.orElseThrow());
    } finally {
      turn.release();
    }
  }

  static Refusal incorrect() {
    return Refusal.of(
        AccountCode.INCORRECT_USERNAME_OR_PASSWORD, "The user name or the password is wrong.");
  }

  private Optional<Stored> find(String name) {
    return store.read(
        database ->
            database.first(
                row ->
                    new Stored(
                        new Caller.User(row.getString(1), row.getString(2)),
                        PasswordHash.parse(row.getString(3))),
                "SELECT id, name, password_hash FROM users WHERE lower(name) = lower(?)",
                name));
  }
}
