package dev.weir.wiring;

import dev.weir.datasets.DatasetTools;
import dev.weir.datasets.Datasets;
import dev.weir.datasets.models.ModelRuntime;
import dev.weir.datasets.project.Manifest;
import dev.weir.scratch.Scratch;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolset;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Wires the datasets toolset. The project is read on first use, so a workspace without one pays
/// for one look at the folder, and commands that do not serve it work while it is broken.
final class DatasetWiring implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DatasetWiring.class);

  /// Cursor drops a tool when its name and the server's come to 60 characters.
  private static final int LONGEST_SAFE_NAME = 48;

  private final Weir weir;
  private final InstantSource clock;
  private @Nullable ModelRuntime runtime;
  private @Nullable Datasets datasets;

  DatasetWiring(Weir weir, InstantSource clock) {
    this.weir = weir;
    this.clock = clock;
  }

  synchronized Optional<Datasets> datasets() {
    Path root = weir.workspace().root();
    if (datasets == null && isOn(Toolset.DATASETS) && Manifest.isIn(root)) {
      if (runtime == null) {
        runtime = DatasetSources.runtime(weir);
      }
      try {
        datasets = new Datasets(root, System.getenv(), runtime, weir.rights(), clock);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return Optional.ofNullable(datasets);
  }

  List<Tool> tools() {
    Optional<Scratch> scratch = Optional.of(weir.scratch()).filter(_ -> isOn(Toolset.SCRATCH));
    List<Tool> tools =
        datasets().map(each -> new DatasetTools(each, scratch).tools()).orElse(List.of());
    tools.stream()
        .map(Tool::name)
        .filter(name -> name.length() > LONGEST_SAFE_NAME)
        .forEach(
            name ->
                LOG.warn(
                    "Some clients drop a tool whose name is as long as {}. Shorten the project's"
                        + " name.",
                    name));
    return tools;
  }

  private boolean isOn(Toolset toolset) {
    return weir.settings().get(ToolSettings.TOOLSETS).contains(toolset);
  }

  @Override
  public synchronized void close() {
    if (runtime != null) {
      runtime.close();
    }
  }
}
