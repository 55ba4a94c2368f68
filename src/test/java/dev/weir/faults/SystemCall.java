package dev.weir.faults;

import com.google.common.collect.ImmutableList;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// A system call that changed a file, as `strace` saw it succeed.
///
/// @param from the old name of what is renamed or linked, and else the same as `path`
record SystemCall(String thread, Effect effect, Path from, Path path) {
  enum Effect {
    CREATE("openat"),
    MAKE_FOLDER("mkdir", "mkdirat"),
    WRITE("write", "pwrite64", "writev", "pwritev", "ftruncate", "sendfile", "copy_file_range"),
    SYNC("fsync", "fdatasync"),
    RENAME("rename", "renameat", "renameat2"),
    LINK("link", "linkat"),
    REMOVE("unlink", "unlinkat", "rmdir");

    private final ImmutableList<String> calls;

    Effect(String... calls) {
      this.calls = ImmutableList.copyOf(calls);
    }
  }

  private static final Pattern LINE = Pattern.compile("\\d+<(.*?)> +(\\w+)\\((.*)\\) += .*");
  private static final Pattern NAMED = Pattern.compile("\"(/[^\"]*)\"");
  private static final Pattern OPENED = Pattern.compile("\\d<(/[^>]*)>");

  /// The words that run a program, and all that it starts, with these calls written to `log`.
  /// `execve` makes the first line name the process, and `prctl` tells the names of threads.
  static List<String> tracing(Path log, List<String> options, List<String> program) {
    List<String> words =
        new ArrayList<>(
            List.of("strace", "-f", "--seccomp-bpf", "-qq", "-y", "-Y", "-z", "-s0", "-o" + log));
    words.add("--signal=none");
    words.add("--trace=execve,prctl," + namesOf(Effect.values()));
    words.addAll(options);
    words.addAll(program);
    return words;
  }

  /// A `?` lets `strace` pass over a call that this processor lacks.
  static String namesOf(Effect... effects) {
    return String.join(
        ",", Stream.of(effects).flatMap(each -> each.calls.stream()).map("?"::concat).toList());
  }

  static Optional<SystemCall> parse(String line) {
    Matcher call = LINE.matcher(line);
    if (!call.matches()) {
      return Optional.empty();
    }
    String name = call.group(2);
    String arguments = call.group(3);
    return Stream.of(Effect.values())
        .filter(effect -> effect.calls.contains(name))
        .filter(effect -> effect != Effect.CREATE || arguments.contains("O_CREAT"))
        .findFirst()
        .flatMap(
            effect -> {
              List<Path> paths =
                  (effect == Effect.WRITE || effect == Effect.SYNC ? OPENED : NAMED)
                      .matcher(arguments)
                      .results()
                      .map(path -> Path.of(path.group(1)).normalize())
                      .limit(name.equals("sendfile") ? 1 : 2)
                      .toList();
              return paths.stream()
                  .findFirst()
                  .map(first -> new SystemCall(call.group(1), effect, first, paths.getLast()));
            });
  }

  /// Whether it is part of a change under `folder`. The audit trail is written behind a call's
  /// back, and SQLite's shared memory is no storage.
  boolean isWorkIn(Path folder) {
    return path.startsWith(folder)
        && !(effect == Effect.WRITE && thread.equals("audit"))
        && !path.toString().endsWith("-shm");
  }
}
