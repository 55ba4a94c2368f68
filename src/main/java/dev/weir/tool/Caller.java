package dev.weir.tool;

import java.time.Instant;
import java.util.Optional;

/// Who is asking. It carries no rights: those are read anew on each call.
public sealed interface Caller {
  Caller OWNER = new Owner();
  Caller GUEST = new Guest();

  String id();

  String name();

  /// A token that has been checked.
  ///
  /// @param isPlatformAdmin whether the issuer says that its holder administers Weir
  record Token(String text, boolean isPlatformAdmin) {
    /// What the caller came with, if that was the token of an OIDC issuer.
    public static Optional<Token> of(Caller caller) {
      return switch (caller) {
        case User user -> user.token();
        case Unlinked unlinked -> Optional.of(unlinked.token());
        case Owner _, Guest _, Outsider _ -> Optional.empty();
      };
    }

    @Override
    public String toString() {
      return "Token";
    }
  }

  /// The person whose workspace this is, on stdio or the command line.
  record Owner() implements Caller {
    @Override
    public String id() {
      return "portal-" + "0".repeat(32);
    }

    @Override
    public String name() {
      return "owner";
    }
  }

  /// Anyone who calls over HTTP without signing in, where a datasets project allows that.
  record Guest() implements Caller {
    @Override
    public String id() {
      return "guest";
    }

    @Override
    public String name() {
      return "";
    }
  }

  /// A person or service that signed in over HTTP.
  ///
  /// @param keyExpires when the key that they came with ends, if it does
  record User(String id, String name, Optional<Token> token, Optional<Instant> keyExpires)
      implements Caller {
    public User(String id, String name) {
      this(id, name, Optional.empty());
    }

    public User(String id, String name, Optional<Token> token) {
      this(id, name, token, Optional.empty());
    }
  }

  /// Someone whom the issuer vouches for, but who is linked to no user.
  record Unlinked(String subject, String name, Token token) implements Caller {
    @Override
    public String id() {
      return "subject:" + subject;
    }
  }

  /// The outside party of one share, by the share's client id and name.
  record Outsider(String id, String name) implements Caller {}
}
