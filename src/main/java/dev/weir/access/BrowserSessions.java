package dev.weir.access;

import com.google.common.util.concurrent.Striped;
import dev.weir.access.oidc.CodeFlow;
import dev.weir.access.oidc.IssuedTokens;
import dev.weir.store.Store;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.function.UnaryOperator;

/// Who is signed in to the console. A browser holds only a random token. What it signed in with is
/// judged anew on each request, so a session ends with its key, password, user or account.
public final class BrowserSessions {
  public static final Duration LIFETIME = Duration.ofHours(12);

  private static final int MOST_PER_CALLER = 32;
  private static final int TOKEN_BYTES = 32;

  /// The columns of `browser_sessions` that a session may rest on.
  private enum Basis {
    KEY("key_id"),
    PASSWORD("session_id"),
    ISSUER("sealed_tokens");

    private final String column;

    Basis(String column) {
      this.column = column;
    }
  }

  /// A new session. The browser keeps its token.
  public record Opened(Caller caller, String token) {}

  private final Store store;
  private final Accounts accounts;
  private final Optional<CodeFlow> issuer;
  private final InstantSource clock;
  private final Striped<Lock> renewals = Striped.lazyWeakLock(1024);

  public BrowserSessions(
      Store store, Accounts accounts, Optional<CodeFlow> issuer, InstantSource clock) {
    this.store = store;
    this.accounts = accounts;
    this.issuer = issuer;
    this.clock = clock;
  }

  public Opened byKey(String typed) {
    String key = typed.strip();
    Caller caller = accounts.keys().holder(key).orElseThrow(() -> invalid("key"));
    String id =
        store
            .read(
                control ->
                    control.first(
                        row -> row.getString(1),
                        "SELECT id FROM api_keys WHERE sha256 = ?",
                        Secrets.hash(key)))
            .orElseThrow(() -> invalid("key"));
    return open(caller, Basis.KEY, _ -> id);
  }

  public Opened byPassword(String name, String password) throws InterruptedException {
    Passwords.Proof proof = accounts.passwords().check(name.strip(), password);
    String logIn = accounts.sessions().begin(proof, clock.instant().plus(LIFETIME));
    return open(proof.user(), Basis.PASSWORD, _ -> logIn);
  }

  public Opened byCode(String code, String verifier, String redirect) throws InterruptedException {
    IssuedTokens tokens = issuer().finish(code, verifier, redirect);
    return open(
        issuer().holder(tokens).orElseThrow(() -> invalid("token")),
        Basis.ISSUER,
        tokens::sealedWith);
  }

  public boolean hasIssuer() {
    return issuer.isPresent();
  }

  public CodeFlow issuer() {
    return issuer.orElseThrow(
        () ->
            Refusal.of(CommonCode.UNSUPPORTED, "This Weir has no sign-in service.")
                .next("Use a key or a password."));
  }

  /// Empty unless the session, and what it rests on, are valid now.
  public Optional<Caller> holder(String token) throws InterruptedException {
    Optional<Caller> user = userOf(token);
    return user.isPresent() || issuer.isEmpty()
        ? user
        : currentTokens(token).flatMap(issuer()::holder);
  }

  public void close(String token) {
    if (store.exists()) {
      store.write(
          control ->
              control.update("DELETE FROM browser_sessions WHERE sha256 = ?", Secrets.hash(token)));
    }
  }

  /// Whoever signs in over and over loses their own oldest session, and nobody else's.
  private Opened open(Caller caller, Basis basis, UnaryOperator<String> valueForToken) {
    String token = Secrets.random(TOKEN_BYTES);
    store.write(
        control -> {
          control.update("DELETE FROM browser_sessions WHERE expires_at <= ?", clock.millis());
          control.update(
              """
              DELETE FROM browser_sessions WHERE caller_id = ? AND sha256 NOT IN
                (SELECT sha256 FROM browser_sessions WHERE caller_id = ? ORDER BY expires_at DESC LIMIT ?)
              """,
              caller.id(),
              caller.id(),
              MOST_PER_CALLER - 1);
          return control.update(
              "INSERT INTO browser_sessions (sha256, caller_id, %s, expires_at) VALUES (?, ?, ?, ?)"
                  .formatted(basis.column),
              Secrets.hash(token),
              caller.id(),
              valueForToken.apply(token),
              clock.instant().plus(LIFETIME).toEpochMilli());
        });
    return new Opened(caller, token);
  }

  private Optional<Caller> userOf(String token) {
    return store.read(
        control ->
            control.first(
                Keys::readHolder,
                """
                SELECT users.id, users.name, api_keys.expires_at FROM browser_sessions AS browser
                JOIN users ON users.id = caller_id LEFT JOIN api_keys ON api_keys.id = key_id
                WHERE browser.sha256 = ? AND sealed_tokens IS NULL AND browser.expires_at > ?
                  AND (api_keys.expires_at IS NULL OR api_keys.expires_at > ?)
                """,
                Secrets.hash(token),
                clock.millis(),
                clock.millis()));
  }

  /// An issuer may honour a refresh token only once, so a page's requests take turns. If it is
  /// refused, another server may have used it first, and so the tokens are read again.
  private Optional<IssuedTokens> currentTokens(String token) throws InterruptedException {
    Lock turn = renewals.get(token);
    turn.lockInterruptibly();
    try {
      Optional<IssuedTokens> stored = storedTokens(token);
      if (stored.isEmpty() || !stored.get().isDue(clock.instant())) {
        return stored;
      }
      Optional<IssuedTokens> renewed = issuer().renew(stored.get());
      if (renewed.isEmpty()) {
        return storedTokens(token).filter(present -> !present.equals(stored.get()));
      }
      store.write(
          control ->
              control.update(
                  "UPDATE browser_sessions SET sealed_tokens = ? WHERE sha256 = ?",
                  renewed.get().sealedWith(token),
                  Secrets.hash(token)));
      return renewed;
    } finally {
      turn.unlock();
    }
  }

  private Optional<IssuedTokens> storedTokens(String token) {
    return store
        .read(
            control ->
                control.first(
                    row -> row.getString(1),
                    "SELECT sealed_tokens FROM browser_sessions WHERE sha256 = ? AND sealed_tokens"
                        + " IS NOT NULL AND expires_at > ?",
                    Secrets.hash(token),
                    clock.millis()))
        .map(text -> IssuedTokens.unseal(text, token));
  }

  private static Refusal invalid(String credential) {
    return Refusal.of(
        AccountCode.INVALID_AUTHORIZATION_TOKEN,
        "This %s is unknown, has expired or was removed.",
        credential);
  }
}
