package dev.weir.engine;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weir.engine.Libc.SystemCall;
import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// Has Linux deny this process every file but those it is given, and TCP, whatever DuckDB is
/// tricked into. The constants are those of `linux/landlock.h`.
final class Landlock {
  private static final long READ_FILE = 1 << 2;
  private static final long READ_DIR = 1 << 3;
  private static final long EXECUTE = 1;
  private static final long BIND_AND_CONNECT_TCP = 0b11;
  private static final long ABSTRACT_SOCKETS_AND_SIGNALS = 0b11;
  private static final int CREATE_RULESET_VERSION = 1;
  private static final int RULE_PATH_BENEATH = 1;
  private static final int RESTRICT_ALL_THREADS = 1 << 3;
  private static final int PR_SET_NO_NEW_PRIVS = 38;
  private static final int AT_FDCWD = -100;
  private static final int O_PATH = 0x200000;

  /// What the JVM and DuckDB read to size themselves.
  private static final List<String> SYSTEM_FILES =
      List.of(
          "/proc/self",
          "/proc/meminfo",
          "/proc/stat",
          "/proc/cpuinfo",
          "/sys/devices/system/cpu",
          "/sys/fs/cgroup",
          "/dev/urandom",
          "/dev/random");

  private Landlock() {}

  /// The version of the kernel's Landlock interface; below 1 where there is none.
  static long version() {
    return Libc.IS_LINUX
        ? SystemCall.LANDLOCK_CREATE_RULESET.call(0, 0, CREATE_RULESET_VERSION)
        : 0;
  }

  /// Before version 8 this binds only the calling thread and those it starts, so call it before any
  /// that runs SQL.
  static void confine(List<Path> readable, Path writable) {
    long version = version();
    if (version < 1) {
      return;
    }
    try (Arena arena = Arena.ofConfined()) {
      long everything = fileRights(version);
      MemorySegment denied =
          arena.allocateFrom(
              JAVA_LONG,
              everything,
              version >= 4 ? BIND_AND_CONNECT_TCP : 0,
              version >= 6 ? ABSTRACT_SOCKETS_AND_SIGNALS : 0);
      long ruleset =
          SystemCall.LANDLOCK_CREATE_RULESET.call(denied.address(), denied.byteSize(), 0);
      Stream.concat(readable.stream(), ownFiles())
          .forEach(
              path ->
                  allow(
                      arena,
                      ruleset,
                      path,
                      Files.isDirectory(path) ? READ_FILE | READ_DIR : READ_FILE));
      allow(arena, ruleset, writable, everything & ~EXECUTE);
      SystemCall.PRCTL.require(PR_SET_NO_NEW_PRIVS, 1);
      SystemCall.LANDLOCK_RESTRICT_SELF.require(ruleset, version >= 8 ? RESTRICT_ALL_THREADS : 0);
      SystemCall.CLOSE.require(ruleset);
    }
  }

  /// Versions 2, 3 and 5 each added one right to the first thirteen.
  private static long fileRights(long version) {
    long count = 13 + LongStream.of(2, 3, 5).filter(added -> version >= added).count();
    return (1L << count) - 1;
  }

  /// The JDK and the class path, with the libraries that Weir's jar names beside it.
  private static Stream<Path> ownFiles() {
    Stream<Path> classPath =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .map(Path::of)
            .flatMap(entry -> Stream.of(entry, entry.resolveSibling("lib")));
    return Stream.concat(
        classPath,
        Stream.concat(SYSTEM_FILES.stream(), Stream.of(System.getProperty("java.home")))
            .map(Path::of));
  }

  private static void allow(Arena arena, long ruleset, Path path, long rights) {
    long descriptor =
        SystemCall.OPENAT.call(AT_FDCWD, arena.allocateFrom(path.toString()).address(), O_PATH);
    if (descriptor >= 0) {
      // The kernel reads a 64-bit mask and a 32-bit descriptor, which on little-endian is the next
      // word's low half.
      SystemCall.LANDLOCK_ADD_RULE.require(
          ruleset, RULE_PATH_BENEATH, arena.allocateFrom(JAVA_LONG, rights, descriptor).address());
      SystemCall.CLOSE.require(descriptor);
    }
  }
}
