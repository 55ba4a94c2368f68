package dev.weir.tool;

import java.util.Map;

/// One use of a tool. It is cancelled by interrupting the thread that runs it.
///
/// @param headers over HTTP, the request's `x-feature-flags` and `x-config-*`, by lower-case name
public record Call(Caller caller, Progress progress, Map<String, String> headers, Tally tally) {
  public Call(Caller caller, Progress progress, Map<String, String> headers) {
    this(caller, progress, headers, new Tally());
  }

  public Call(Caller caller, Progress progress) {
    this(caller, progress, Map.of());
  }

  /// A call whose progress nobody watches.
  public static Call by(Caller caller) {
    return new Call(caller, Progress.IGNORED);
  }
}
