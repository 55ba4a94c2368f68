package dev.weir.datasets.models;

import dev.weir.config.Settings;
import dev.weir.config.Workspace;
import dev.weir.datasets.models.connections.Connections;
import dev.weir.datasets.polars.PolarsSql;
import dev.weir.datasets.project.Environment;
import dev.weir.datasets.project.Manifest;
import dev.weir.engine.Engine;
import dev.weir.engine.EngineSettings;
import java.io.IOException;

/// What the models of a project share from one reading of its files to the next. Making one opens
/// nothing.
public final class ModelRuntime implements AutoCloseable {
  private final Workspace workspace;
  private final Engine engine;
  private final LakeTables lake;
  private final SeedReader seeds;
  private final LiveBuild live;
  private final Connections connections = new Connections();
  private final Connections.Limits limits;
  private final PolarsSql polars = new PolarsSql();

  public ModelRuntime(
      Workspace workspace, Settings settings, Engine engine, LakeTables lake, SeedReader seeds) {
    this.workspace = workspace;
    this.engine = engine;
    this.lake = lake;
    this.seeds = seeds;
    live = new LiveBuild(workspace.builds());
    limits =
        new Connections.Limits(
            settings.get(ModelSettings.CONNECTION_TIMEOUT), settings.get(EngineSettings.SPILL));
  }

  /// Reads and checks the project's seeds, macros and models. It needs no worker.
  public Models load(Manifest manifest, Environment environment) throws IOException {
    return new Models(this, ModelFiles.read(workspace.root(), manifest, environment, seeds));
  }

  Workspace workspace() {
    return workspace;
  }

  Engine engine() {
    return engine;
  }

  LakeTables lake() {
    return lake;
  }

  PolarsSql polars() {
    return polars;
  }

  LiveBuild live() {
    return live;
  }

  Connections connections() {
    return connections;
  }

  Connections.Limits limits() {
    return limits;
  }

  @Override
  public void close() {
    connections.close();
  }
}
