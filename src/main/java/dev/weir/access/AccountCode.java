package dev.weir.access;

import dev.weir.tool.Code;

/// Why signing in, or a change to an account, was refused.
public enum AccountCode implements Code {
  INVALID_AUTHORIZATION_TOKEN,
  INCORRECT_USERNAME_OR_PASSWORD,
  ISSUER_UNAVAILABLE,
  TOO_MANY_ATTEMPTS,
  USERNAME_ALREADY_EXISTS
}
