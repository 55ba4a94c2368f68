package dev.weir.cli;

import dev.weir.access.Rights;
import dev.weir.config.Setting;
import dev.weir.config.Settings;
import dev.weir.config.TempFolder;
import dev.weir.config.Workspace;
import dev.weir.engine.Engine;
import dev.weir.engine.EngineSettings;
import dev.weir.store.Store;
import dev.weir.tool.Refusal;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolbox;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One running Weir: its parts, wired together by constructors. Making one opens and stores
/// nothing.
public final class Weir implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Weir.class);

  private final Workspace workspace;
  private final Settings settings;
  private final TempFolder temp;
  private final Store store;
  private final Rights rights;
  private final Engine engine;

  public Weir(Workspace workspace, Settings settings) {
    this.workspace = workspace;
    this.settings = settings;
    temp = new TempFolder(settings);
    store = new Store(workspace);
    rights = new Rights(store);
    engine = new Engine(settings, List.of(workspace.warehouse()), temp);
  }

  /// Every setting that a flag, the environment or `weir.yml` may give.
  public static List<Setting<?>> declaredSettings() {
    return Stream.<List<Setting<?>>>of(
            ToolSettings.ALL,
            DoorWiring.SETTINGS,
            EngineSettings.ALL,
            GridWiring.SETTINGS,
            List.of(TempFolder.PARENT))
        .flatMap(List::stream)
        .toList();
  }

  /// The tools that are switched on for this door.
  public Toolbox toolbox(Door door) {
    List<Tool> tools = new ArrayList<>(LakehouseWiring.tools(this));
    tools.addAll(GridWiring.tools(this, door));
    return new Toolbox(
        ToolSettings.select(tools, settings, door),
        rights::usableTools,
        settings.get(ToolSettings.TIME_LIMIT));
  }

  /// For a server: starts a worker, and clears what killed processes left, both in the background.
  public void warmUp() {
    Thread.ofPlatform()
        .name("warm-up")
        .daemon()
        .start(
            () -> {
              try {
                engine.warmUp();
                temp.clearLeftovers();
              } catch (IOException | Refusal e) {
                LOG.debug("Could not warm up", e);
              }
            });
  }

  public Workspace workspace() {
    return workspace;
  }

  public Settings settings() {
    return settings;
  }

  public TempFolder temp() {
    return temp;
  }

  public Store store() {
    return store;
  }

  public Rights rights() {
    return rights;
  }

  public Engine engine() {
    return engine;
  }

  @Override
  public void close() {
    engine.close();
    temp.close();
    store.close();
  }
}
