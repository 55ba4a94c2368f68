package dev.weir.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Agent;
import dev.weir.testing.WeirProcess;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;

/// Plays a scenario of `src/test/clients/console/` in a real browser. The scenario holds the checks
/// of what the pages show.
final class Chromium {
  private Chromium() {}

  /// What the scenario is given is written as for [Agent#json].
  static void play(String scenario, URI base, String given, Object... values)
      throws IOException, InterruptedException {
    WeirProcess.Finished run =
        WeirProcess.finish(
            new ProcessBuilder(
                    "node",
                    "console/play.js",
                    scenario,
                    base.toString(),
                    Agent.json(given, values).toString())
                .directory(Path.of("src/test/clients").toFile()));
    assertThat(run.status()).as(run.err()).isZero();
  }
}
