package dev.weir.access;

import dev.weir.access.share.Share;
import dev.weir.store.Store;
import dev.weir.store.Transaction;
import dev.weir.tool.Caller;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Function;

/// How the outside party of a share signs in: it trades the share's secret for a token. Only hashes
/// of either are stored.
public final class ShareSecrets {
  private static final String TOKEN_PREFIX = "weir_share_";
  private static final Duration TOKEN_LIFE = Duration.ofHours(1);

  /// Taking one more ends the oldest.
  private static final int MOST_TOKENS = 1000;

  private static final String IS_LIVE = "(shares.expires_at IS NULL OR shares.expires_at > ?)";

  public record Issued(Caller holder, String token, Duration life) {}

  private final Store store;
  private final InstantSource clock;

  public ShareSecrets(Store store, InstantSource clock) {
    this.store = store;
    this.clock = clock;
  }

  /// Gives the share a new secret, and returns it. The old one and its tokens stop working.
  public static String rotate(Transaction control, Share share) {
    String secret = Secrets.random(32);
    control.update(
        "UPDATE shares SET secret_sha256 = ? WHERE id = ?", Secrets.hash(secret), share.id());
    control.update("DELETE FROM share_tokens WHERE share_id = ?", share.id());
    return secret;
  }

  /// Empty unless these are the credentials of a share that still stands.
  public Optional<Issued> issue(String clientId, String secret) {
    return issue("client_id = ? AND secret_sha256 = ?", clientId, Secrets.hash(secret));
  }

  /// A new token for one that is still valid.
  public Optional<Issued> renew(String token) {
    return issue(
        "id IN (SELECT share_id FROM share_tokens WHERE sha256 = ? AND expires_at > ?)",
        Secrets.hash(token),
        clock.millis());
  }

  /// Whose token this is. Empty unless it is valid now.
  public Optional<Caller> holder(String token) {
    long now = clock.millis();
    return store.read(
        control ->
            control.first(
                row -> new Caller.Outsider(row.getString(1), row.getString(2)),
                "SELECT client_id, name FROM shares JOIN share_tokens ON share_id = id"
                    + " WHERE sha256 = ? AND share_tokens.expires_at > ? AND "
                    + IS_LIVE,
                Secrets.hash(token),
                now,
                now));
  }

  public static boolean isToken(String text) {
    return text.startsWith(TOKEN_PREFIX);
  }

  private Optional<Issued> issue(String condition, Object first, Object second) {
    record Proven(String share, Caller holder) {}
    Function<Transaction, Optional<Proven>> proven =
        control ->
            control.first(
                row ->
                    new Proven(
                        row.getString(1), new Caller.Outsider(row.getString(2), row.getString(3))),
                "SELECT id, client_id, name FROM shares WHERE " + condition + " AND " + IS_LIVE,
                first,
                second,
                clock.millis());
    // A wrong secret must not hold up writers.
    if (store.read(proven).isEmpty()) {
      return Optional.empty();
    }
    return store.write(
        control ->
            proven
                .apply(control)
                .map(found -> new Issued(found.holder(), add(control, found.share()), TOKEN_LIFE)));
  }

  private String add(Transaction control, String share) {
    String token = TOKEN_PREFIX + Secrets.random(32);
    control.update(
        """
        DELETE FROM share_tokens WHERE share_id = ?1 AND sha256 NOT IN (
          SELECT sha256 FROM share_tokens WHERE share_id = ?1 AND expires_at > ?2
          ORDER BY expires_at DESC LIMIT ?3)
        """,
        share,
        clock.millis(),
        MOST_TOKENS - 1);
    control.update(
        "INSERT INTO share_tokens VALUES (?, ?, ?)",
        Secrets.hash(token),
        share,
        clock.instant().plus(TOKEN_LIFE).toEpochMilli());
    return token;
  }
}
