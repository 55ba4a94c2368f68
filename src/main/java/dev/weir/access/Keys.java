package dev.weir.access;

import dev.weir.store.Ids;
import dev.weir.store.Store;
import dev.weir.store.Transaction;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/// The keys with which users sign in. Only a key's hash is stored; as a key is 256 random bits, a
/// fast hash is as safe as a slow one.
public final class Keys {
  private static final int SECRET_BYTES = 32;
  private static final int LONGEST_TITLE = 200;
  private static final int MOST_PER_USER = 1000;
  private static final Duration LONGEST_LIFETIME = Duration.ofDays(365_000);
  private static final String LISTING =
      "SELECT api_keys.id, name, title, last_four, api_keys.created_at, expires_at FROM api_keys"
          + " JOIN users ON users.id = user_id";

  /// How a key begins. Both kinds work everywhere.
  public enum Style {
    WEIR("weir_"),
    SQUIRRELS("sqrl-");

    private final String prefix;

    Style(String prefix) {
      this.prefix = prefix;
    }
  }

  /// All that is known of a key once it has been shown.
  public record Key(
      String id,
      String userName,
      String title,
      String lastFour,
      Instant created,
      Optional<Instant> expires) {}

  private final Store store;
  private final InstantSource clock;

  public Keys(Store store) {
    this(store, InstantSource.system());
  }

  public Keys(Store store, InstantSource clock) {
    this.store = store;
    this.clock = clock;
  }

  /// A key that has no title, and lasts until it is removed.
  public String create(Caller.User user) {
    return create(user, Style.WEIR, "", Optional.empty());
  }

  /// Returns the key, which cannot be had again.
  public String create(Caller.User user, Style style, String title, Optional<Long> minutes) {
    if (title.length() > LONGEST_TITLE || title.chars().anyMatch(Character::isISOControl)) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT,
          "A key's title must be one line of at most %d characters.",
          LONGEST_TITLE);
    }
    long now = clock.millis();
    Optional<Long> end = minutes.map(given -> now + lifetime(given).toMillis());
    requireLasting(user, end.map(Instant::ofEpochMilli));
    String secret = style.prefix + Secrets.random(SECRET_BYTES);
    store.write(
        database -> {
          makeRoom(database, user, now);
          return database.update(
              "INSERT INTO api_keys (id, user_id, sha256, title, last_four, created_at, expires_at)"
                  + " VALUES (?, ?, ?, ?, ?, ?, ?)",
              Ids.next("key"),
              user.id(),
              Secrets.hash(secret),
              title,
              secret.substring(secret.length() - 4),
              now,
              end.orElse(null));
        });
    return secret;
  }

  /// Whose key this is. It is looked up every time, so that a removal takes effect at once.
  public Optional<Caller> holder(String secret) {
    return store.read(
        database ->
            database.first(
                Keys::readHolder,
                "SELECT users.id, name, expires_at FROM api_keys JOIN users ON users.id = user_id"
                    + " WHERE sha256 = ? AND (expires_at IS NULL OR expires_at > ?)",
                Secrets.hash(secret),
                clock.millis()));
  }

  /// Those that still work, by user, the oldest first.
  public List<Key> list() {
    return select(LISTING + " ORDER BY lower(name), api_keys.created_at, title");
  }

  /// Those of the user's that still work, the oldest first.
  public List<Key> list(Caller.User user) {
    return select(LISTING + " WHERE user_id = ? ORDER BY api_keys.created_at, title", user.id());
  }

  /// Takes the key's id, or the key itself, which is all that the finder of a leaked one has.
  public void remove(String idOrSecret) {
    if (!store.exists() || !delete("id = ? OR sha256 = ?", idOrSecret, Secrets.hash(idOrSecret))) {
      throw Refusal.of(CommonCode.NOT_FOUND, "There is no such key.")
          .next("Give one of the ids from 'weir key list'.");
    }
  }

  public void removeOwn(Caller.User user, String id) {
    if (!delete("id = ? AND user_id = ?", id, user.id())) {
      throw Refusal.of(CommonCode.NOT_FOUND, "You have no key with this id.")
          .next("List your keys to see their ids.");
    }
  }

  /// From a user's id and name, and their key's `expires_at`.
  static Caller readHolder(ResultSet row) throws SQLException {
    return new Caller.User(row.getString(1), row.getString(2), Optional.empty(), expiry(row, 3));
  }

  private static Optional<Instant> expiry(ResultSet row, int column) throws SQLException {
    return Optional.of(row.getLong(column)).filter(end -> end != 0).map(Instant::ofEpochMilli);
  }

  /// What the maker came with must last until `end`, the new key's.
  static void requireLasting(Caller maker, Optional<Instant> end) {
    if (Caller.Token.of(maker).isPresent()) {
      throw Refusal.of(
              CommonCode.FORBIDDEN,
              "A key would outlast your account at the issuer, so its token cannot make one.")
          .next("Ask Weir's operator for a key.");
    }
    if (maker instanceof Caller.User user
        && user.keyExpires().filter(end.orElse(Instant.MAX)::isAfter).isPresent()) {
      throw Refusal.of(
              CommonCode.FORBIDDEN,
              "You signed in with a key that expires at %s, and a new key may not outlast it.",
              user.keyExpires().orElseThrow().truncatedTo(ChronoUnit.SECONDS))
          .next("Choose an earlier expiry, or sign in with a password or a lasting key.");
    }
  }

  private List<Key> select(String sql, Object... parameters) {
    Transaction.RowReader<Key> key =
        row ->
            new Key(
                row.getString(1),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                Instant.ofEpochMilli(row.getLong(5)),
                expiry(row, 6));
    return store.read(database -> database.list(key, sql, parameters)).stream()
        .filter(each -> each.expires().orElse(Instant.MAX).isAfter(clock.instant()))
        .toList();
  }

  private boolean delete(String condition, Object... parameters) {
    return store.write(
            database -> database.update("DELETE FROM api_keys WHERE " + condition, parameters))
        > 0;
  }

  private static void makeRoom(Transaction database, Caller.User user, long now) {
    database.update("DELETE FROM api_keys WHERE expires_at <= ?", now);
    if (database
            .list(row -> row.getString(1), "SELECT id FROM api_keys WHERE user_id = ?", user.id())
            .size()
        >= MOST_PER_USER) {
      throw Refusal.of(CommonCode.CONFLICT, "A user may have %d keys at most.", MOST_PER_USER)
          .next("Remove one first.");
    }
  }

  private static Duration lifetime(long minutes) {
    if (minutes < 1 || minutes > LONGEST_LIFETIME.toMinutes()) {
      throw Refusal.of(
              CommonCode.INVALID_ARGUMENT,
              "A key may last 1 to %d minutes, not %d.",
              LONGEST_LIFETIME.toMinutes(),
              minutes)
          .next("Give no expiry for a key that lasts until it is removed.");
    }
    return Duration.ofMinutes(minutes);
  }
}
