package dev.weir.tool;

import java.util.Locale;

/// Why a request was refused. Each package lists its own reasons in an enum.
public interface Code {
  String name();

  /// The spelling that callers see, such as `unknown_metric`.
  default String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
