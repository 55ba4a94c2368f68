package dev.weir.engine;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weir.engine.Libc.SystemCall;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;

/// Has Linux bound a worker's address space and processor time. Only soft limits are set, so that
/// each statement can be given its own.
final class KernelLimits {
  private static final int RLIMIT_CPU = 0;
  private static final int RLIMIT_CORE = 4;
  private static final int RLIMIT_AS = 9;
  private static final int CLOCK_PROCESS_CPUTIME_ID = 2;
  private static final Path MEMORY_PAGES = Path.of("/proc/self/statm");

  /// Where pages are larger, memory is underrated, and a bloated worker is only replaced later.
  private static final long PAGE_SIZE = 4096;

  private KernelLimits() {}

  static void forbidCoreDumps() {
    if (Libc.IS_LINUX) {
      set(RLIMIT_CORE, 0);
    }
  }

  /// Past its processor time the process ends with SIGXCPU. Past its address space an allocation
  /// fails.
  static void apply(Request.Budget budget) {
    if (Libc.IS_LINUX) {
      set(RLIMIT_AS, budget.addressSpace());
      set(RLIMIT_CPU, cpuSecondsUsed() + 1 + budget.cpuSeconds());
    }
  }

  /// This process's memory in bytes, or 0 where the system does not tell.
  static long resident() {
    try {
      return Libc.IS_LINUX
          ? Long.parseLong(Files.readString(MEMORY_PAGES).split(" ", 3)[1]) * PAGE_SIZE
          : 0;
    } catch (IOException _) {
      return 0;
    }
  }

  private static long cpuSecondsUsed() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment time = arena.allocate(JAVA_LONG, 2);
      SystemCall.CLOCK_GETTIME.require(CLOCK_PROCESS_CPUTIME_ID, time.address());
      return time.getAtIndex(JAVA_LONG, 0);
    }
  }

  private static void set(int resource, long soft) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment limits = arena.allocate(JAVA_LONG, 2);
      SystemCall.PRLIMIT.require(0, resource, 0, limits.address());
      long hard = limits.getAtIndex(JAVA_LONG, 1);
      limits.setAtIndex(JAVA_LONG, 0, Long.compareUnsigned(soft, hard) < 0 ? soft : hard);
      SystemCall.PRLIMIT.require(0, resource, limits.address(), 0);
    }
  }
}
