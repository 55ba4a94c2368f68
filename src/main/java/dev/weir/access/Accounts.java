package dev.weir.access;

import dev.weir.store.Store;
import dev.weir.tool.Caller;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Supplier;

/// Users, and the ways in which they prove who they are.
public record Accounts(
    Rights rights,
    Users users,
    Keys keys,
    Passwords passwords,
    Sessions sessions,
    ShareSecrets shares) {
  /// See [Sessions] for the secret.
  public static Accounts in(Store store, Supplier<Optional<String>> secret, InstantSource clock) {
    return new Accounts(
        new Rights(store, clock),
        new Users(store),
        new Keys(store, clock),
        new Passwords(store, clock),
        new Sessions(store, secret, clock),
        new ShareSecrets(store, clock));
  }

  /// Whose API key, JWT or share token this is. Empty unless it is valid now.
  public Optional<Caller> holder(String token) {
    if (ShareSecrets.isToken(token)) {
      return shares.holder(token);
    }
    return token.contains(".") ? sessions.holder(token) : keys.holder(token);
  }
}
