package dev.weir.tool;

/// Where long work says how far it is. Reporting is cheap: the door decides what to send, and when.
@FunctionalInterface
public interface Progress {
  Progress IGNORED = _ -> {};

  /// Notes that `fraction`, from 0 to 1, of the work is done. Any thread may call this.
  void report(double fraction);
}
