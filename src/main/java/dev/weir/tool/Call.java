package dev.weir.tool;

/// One use of a tool. It is cancelled by interrupting the thread that runs it.
public record Call(Caller caller, Progress progress) {
  /// A call whose progress nobody watches.
  public static Call by(Caller caller) {
    return new Call(caller, Progress.IGNORED);
  }
}
