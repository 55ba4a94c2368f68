package dev.weir.access;

import dev.weir.access.audit.Audit;
import dev.weir.access.audit.AuditRecord;
import dev.weir.access.oidc.CodeFlow;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/// Who is signed in to the console. A browser holds only a random token. The [Credential] behind it
/// stays in this process's memory.
public final class BrowserSessions {
  public static final Duration LIFETIME = Duration.ofHours(12);

  private static final int MOST_PER_CALLER = 32;
  private static final int TOKEN_BYTES = 32;

  private record Session(String callerId, Credential credential, Instant end) {}

  private final Accounts accounts;
  private final FirstAdministrator first;
  private final Optional<CodeFlow> issuer;
  private final Audit audit;
  private final String door;
  private final InstantSource clock;

  /// By the hash of their tokens, the oldest first.
  private final Map<String, Session> sessions = new LinkedHashMap<>();

  /// Sign-ins go in the audit trail under `door`.
  public BrowserSessions(
      Accounts accounts,
      FirstAdministrator first,
      Optional<CodeFlow> issuer,
      Audit audit,
      String door,
      InstantSource clock) {
    this.accounts = accounts;
    this.first = first;
    this.issuer = issuer;
    this.audit = audit;
    this.door = door;
    this.clock = clock;
  }

  /// Each way to sign in returns the new session's token.
  public String byKey(String key) throws InterruptedException {
    return open("key", () -> accounts.keys().holder(key.strip()));
  }

  public String byPassword(String name, String password) throws InterruptedException {
    String logIn =
        accounts.sessions().open(accounts.passwords().check(name.strip(), password), LIFETIME);
    return open("password", () -> accounts.sessions().holder(logIn));
  }

  public String byInvitation(String invitation, String name, String password)
      throws InterruptedException {
    first.accept(invitation, name.strip(), password);
    return byPassword(name, password);
  }

  public String byCode(String code, String verifier, String redirect) throws InterruptedException {
    return open("token", issuer().finish(code, verifier, redirect));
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

  /// Empty unless the session and its credential are both valid now.
  public Optional<Caller> holder(String token) throws InterruptedException {
    Optional<Session> session = find(token).filter(this::isCurrent);
    return session.isPresent() ? session.get().credential().holder() : Optional.empty();
  }

  public synchronized void close(String token) {
    sessions.remove(Secrets.hash(token));
  }

  private String open(String kind, Credential credential) throws InterruptedException {
    Caller caller =
        credential
            .holder()
            .orElseThrow(
                () ->
                    Refusal.of(
                        AccountCode.INVALID_AUTHORIZATION_TOKEN,
                        "This %s is unknown, has expired or was removed.",
                        kind));
    String token = Secrets.random(TOKEN_BYTES);
    keep(token, new Session(caller.id(), credential, clock.instant().plus(LIFETIME)));
    audit.record(
        new Audit.Ended(
            caller,
            door,
            "sign_in",
            Map.of("with", kind),
            AuditRecord.OK,
            OptionalLong.empty(),
            Duration.ZERO));
    return token;
  }

  /// Whoever signs in over and over loses their own oldest session, and nobody else's.
  private synchronized void keep(String token, Session session) {
    sessions.values().removeIf(each -> !isCurrent(each));
    List<Session> own =
        sessions.values().stream()
            .filter(each -> each.callerId().equals(session.callerId()))
            .toList();
    if (own.size() >= MOST_PER_CALLER) {
      sessions.values().remove(own.getFirst());
    }
    sessions.put(Secrets.hash(token), session);
  }

  private synchronized Optional<Session> find(String token) {
    return Optional.ofNullable(sessions.get(Secrets.hash(token)));
  }

  private boolean isCurrent(Session session) {
    return clock.instant().isBefore(session.end());
  }
}
