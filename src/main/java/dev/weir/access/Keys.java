package dev.weir.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.weir.store.Ids;
import dev.weir.store.Store;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/// The keys with which users sign in. Only a key's hash is stored; as a key is 256 random bits, a
/// fast hash is as safe as a slow one.
public final class Keys {
  private static final String PREFIX = "weir_";
  private static final int SECRET_BYTES = 32;

  /// All that is known of a key once it has been shown.
  public record Key(String id, String userName, Instant created) {}

  private final Store store;

  public Keys(Store store) {
    this.store = store;
  }

  /// Returns the key, which cannot be had again.
  public String create(Caller.User user) {
    byte[] bits = new byte[SECRET_BYTES];
    new SecureRandom().nextBytes(bits);
    String secret = PREFIX + HexFormat.of().formatHex(bits);
    store.write(
        database ->
            database.update(
                "INSERT INTO api_keys (id, user_id, sha256, created_at) VALUES (?, ?, ?, ?)",
                Ids.next("key"),
                user.id(),
                hash(secret),
                System.currentTimeMillis()));
    return secret;
  }

  /// Whose key this is. It is looked up every time, so that a removal takes effect at once.
  public Optional<Caller> holder(String secret) {
    return store.read(
        database ->
            database.first(
                row -> new Caller.User(row.getString(1), row.getString(2)),
                "SELECT users.id, name FROM api_keys JOIN users ON users.id = user_id WHERE sha256"
                    + " = ?",
                hash(secret)));
  }

  /// By user, the oldest first.
  public List<Key> list() {
    return store.read(
        database ->
            database.list(
                row ->
                    new Key(
                        row.getString(1), row.getString(2), Instant.ofEpochMilli(row.getLong(3))),
                "SELECT api_keys.id, name, api_keys.created_at FROM api_keys JOIN users ON users.id"
                    + " = user_id ORDER BY 2, 3, 1"));
  }

  /// Takes the key's id, or the key itself, which is all that the finder of a leaked one has.
  public void remove(String idOrSecret) {
    if (!store.exists()
        || store.write(
                database ->
                    database.update(
                        "DELETE FROM api_keys WHERE id = ? OR sha256 = ?",
                        idOrSecret,
                        hash(idOrSecret)))
            == 0) {
      throw Refusal.of(CommonCode.NOT_FOUND, "There is no such key.")
          .next("Give one of the ids from 'weir key list'.");
    }
  }

  private static String hash(String secret) {
    return Hashing.sha256().hashString(secret, UTF_8).toString();
  }
}
