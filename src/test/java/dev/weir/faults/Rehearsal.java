package dev.weir.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.WeirProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/// One change of each [Kind], made under `strace`.
///
/// @param steps how many steps each took on the disk
/// @param faults what a [PowerCut] could have cost
record Rehearsal(Map<Kind, Integer> steps, Map<Kind, Set<String>> faults) {
  private static final String BEGIN = "begin";
  private static final String END = "end";

  /// Makes a folder before and after each change, which marks those moments in the trace.
  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(arguments[0]);
    try (Site site = new Site(folder.resolve("disk"), folder.resolve("aside"))) {
      Changes changes = new Changes(site, new Random(1));
      for (Kind kind : Kind.ALL) {
        Change change = changes.next(kind);
        site.standBy(change.request());
        Files.createDirectory(folder.resolve(BEGIN).resolve(kind.name()));
        site.make(change);
        Files.createDirectory(folder.resolve(END).resolve(kind.name()));
      }
    }
    System.exit(0);
  }

  static Rehearsal in(Path folder) throws IOException, InterruptedException {
    for (String name : List.of(BEGIN, END, "disk/workspace")) {
      Files.createDirectories(folder.resolve(name));
    }
    Path log = folder.resolve("trace");
    WeirProcess.Finished run =
        WeirProcess.finish(
            new ProcessBuilder(
                SystemCall.tracing(log, List.of(), WeirProcess.java(Rehearsal.class, folder))));
    assertThat(run.status()).as(run.err()).isZero();

    Rehearsal rehearsal = new Rehearsal(new EnumMap<>(Kind.class), new EnumMap<>(Kind.class));
    PowerCut powerCut = new PowerCut();
    Steps steps = new Steps(folder.resolve("disk"));
    for (SystemCall call :
        Files.readAllLines(log).stream()
            .map(SystemCall::parse)
            .flatMap(Optional::stream)
            .toList()) {
      if (call.path().startsWith(folder.resolve(BEGIN))) {
        powerCut.begin();
        steps = new Steps(folder.resolve("disk"));
      } else if (call.path().startsWith(folder.resolve(END))) {
        Kind kind = Kind.valueOf(call.path().getFileName().toString());
        rehearsal.steps.put(kind, steps.count());
        rehearsal.faults.put(kind, powerCut.acknowledge());
      } else if (call.isWorkIn(folder)) {
        powerCut.follow(call);
        steps.follow(call);
      }
    }
    return rehearsal;
  }
}
