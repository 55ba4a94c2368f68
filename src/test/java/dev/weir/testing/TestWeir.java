package dev.weir.testing;

import dev.weir.cli.Door;
import dev.weir.cli.Weir;
import dev.weir.config.Settings;
import dev.weir.config.Workspace;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Toolbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// A real Weir on a folder of the test's, with real workers.
public final class TestWeir implements AutoCloseable {
  private final Weir weir;
  private final Map<Door, Toolbox> toolboxes = new ConcurrentHashMap<>();

  public TestWeir(Path folder) {
    this(folder, Map.of());
  }

  /// Settings go by their names in `weir.yml`
  public TestWeir(Path folder, Map<String, String> settings) {
    Workspace workspace = new Workspace(folder);
    try {
      weir =
          new Weir(
              workspace, Settings.read(Weir.declaredSettings(), settings, Map.of(), workspace));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Weir weir() {
    return weir;
  }

  /// The workspace's owner, with every tool.
  public Agent owner() {
    return agent(Caller.OWNER, Door.COMMAND_LINE);
  }

  public Agent agent(Caller caller, Door door) {
    return new Agent(toolboxes.computeIfAbsent(door, weir::toolbox), Call.by(caller));
  }

  @Override
  public void close() {
    weir.close();
  }
}
