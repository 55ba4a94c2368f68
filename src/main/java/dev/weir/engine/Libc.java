package dev.weir.engine;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collections;

/// The few calls into Linux's C library that a worker needs. Every argument, pointers too, is
/// passed as one 64-bit word.
final class Libc {
  static final boolean IS_LINUX = System.getProperty("os.name").equals("Linux");

  private static final boolean IS_ARM = System.getProperty("os.arch").equals("aarch64");

  /// System calls, with their numbers on x86-64 and on Arm.
  enum SystemCall {
    OPENAT(257, 56),
    CLOSE(3, 57),
    PRCTL(157, 167),
    PRLIMIT(302, 261),
    CLOCK_GETTIME(228, 113),
    LANDLOCK_CREATE_RULESET(444, 444),
    LANDLOCK_ADD_RULE(445, 445),
    LANDLOCK_RESTRICT_SELF(446, 446);

    private final long number;

    SystemCall(long onX86, long onArm) {
      number = IS_ARM ? onArm : onX86;
    }

    /// Returns -1 on failure.
    long call(long... arguments) {
      long[] words = Arrays.copyOf(arguments, 5);
      try {
        return (long)
            Handle.SYSCALL.invokeExact(number, words[0], words[1], words[2], words[3], words[4]);
      } catch (Throwable e) {
        throw new IllegalStateException(e);
      }
    }

    void require(long... arguments) {
      if (call(arguments) < 0) {
        throw new IllegalStateException(this + " failed");
      }
    }
  }

  /// Linked on first use, so never on another system.
  private static final class Handle {
    private static final MethodHandle SYSCALL =
        Linker.nativeLinker()
            .downcallHandle(
                Linker.nativeLinker().defaultLookup().findOrThrow("syscall"),
                FunctionDescriptor.of(
                    ValueLayout.JAVA_LONG,
                    Collections.nCopies(6, ValueLayout.JAVA_LONG).toArray(MemoryLayout[]::new)),
                Linker.Option.firstVariadicArg(1));
  }

  private Libc() {}
}
