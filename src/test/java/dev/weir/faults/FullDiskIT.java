package dev.weir.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.testing.WeirProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/// The disk is a small tmpfs that only [FullDisk]'s process sees. `-Dweir.thorough` tries every
/// kind of change, at many more levels.
@DisabledIfSystemProperty(
    named = "weir.control",
    matches = ".+",
    disabledReason = "It is of SQLite")
@EnabledOnOs(value = OS.LINUX, disabledReason = "It needs a mount namespace")
class FullDiskIT {
  private static final String MOUNT = "mount -t tmpfs -o size=16m small \"$0\" && exec \"$@\"";

  @TempDir private Path disk;
  @TempDir private Path aside;

  @Test
  void aFullDiskIsNamedLosesNothingAndIsForgottenOnceThereIsRoom() throws Exception {
    WeirProcess.Finished trial = onSmallDisk(List.of("true"));
    assumeTrue(trial.status() == 0, "No tmpfs can be mounted here: " + trial.err());

    WeirProcess.Finished run =
        onSmallDisk(
            WeirProcess.java(
                FullDisk.class, disk, aside, System.getProperty("weir.thorough") != null));

    assertThat(run.status()).as(run.err()).isZero();
    System.out.print(run.out());
  }

  private WeirProcess.Finished onSmallDisk(List<String> program)
      throws IOException, InterruptedException {
    List<String> words =
        new ArrayList<>(
            List.of("unshare", "--map-root-user", "--mount", "sh", "-c", MOUNT, disk.toString()));
    words.addAll(program);
    return WeirProcess.finish(new ProcessBuilder(words));
  }
}
