package dev.weir.tool;

/// Reasons for a refusal that any part of Weir may have.
public enum CommonCode implements Code {
  INVALID_ARGUMENT,
  INVALID_SETTING,
  UNKNOWN_TOOL,
  NOT_FOUND,
  FORBIDDEN,
  CONFLICT,
  UNSUPPORTED,
  TOO_LARGE,
  DISK_FULL,
  BUSY,
  TIMEOUT,
  CANCELLED,
  INTERNAL
}
