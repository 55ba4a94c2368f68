package dev.weir.engine;

/// A kind of work, with what the kernel lets a worker spend on one statement of it.
public enum Workload {
  QUERY("Query", 6, 60),
  PREVIEW("Preview", 4, 20),
  /// An agent's own SQL, which the time limit of the call stops first.
  SCRATCH("Query", 6, 600),
  /// What an operator starts, and may take as long as the data needs.
  BUILD("Build", 8, 7 * 86_400);

  private final String slotName;
  private final int addressSpaceGigabytes;
  private final int cpuSeconds;

  Workload(String slotName, int addressSpaceGigabytes, int cpuSeconds) {
    this.slotName = slotName;
    this.addressSpaceGigabytes = addressSpaceGigabytes;
    this.cpuSeconds = cpuSeconds;
  }

  String slotName() {
    return slotName;
  }

  /// These limits suit the default engine, and grow with the memory and threads that the operator
  /// gives it.
  Request.Budget budget(long memory, int threads) {
    long extraMemory = Math.max(0, memory - (1L << 30));
    long extraThreads = Math.max(0, threads - 2);
    return new Request.Budget(
        ((long) addressSpaceGigabytes << 30) + 2 * extraMemory + (extraThreads << 27),
        cpuSeconds * (2 + extraThreads) / 2);
  }
}
