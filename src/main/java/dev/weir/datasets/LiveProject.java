package dev.weir.datasets;

import dev.weir.datasets.project.DatasetCode;
import dev.weir.datasets.project.Manifest;
import dev.weir.datasets.project.ProjectFiles;
import dev.weir.datasets.project.ProjectInfo;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The project as its files now stand, or else as they last stood when they were good.
///
/// Calls look at the files' sizes and times, so no thread watches them, and it works on any file
/// system. One look serves all calls for a moment, longer where the files are many.
final class LiveProject {
  private static final Logger LOG = LoggerFactory.getLogger(LiveProject.class);
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(200);
  private static final int PAUSE_PER_LOOK = 50;

  interface Loader {
    Project load(ProjectFiles files) throws IOException;
  }

  /// @param fault why the files as they stand are not being served
  record State(Project project, Optional<String> fault) {}

  private final Path root;
  private final Loader loader;
  private final InstantSource clock;
  private final Lock looking = new ReentrantLock();
  private volatile State state;
  private volatile Instant lastLook;
  private volatile Duration pause = SHORTEST_PAUSE;
  private ProjectFiles files;

  /// Refuses a project that is broken from the start.
  LiveProject(Path root, Loader loader, InstantSource clock) throws IOException {
    this.root = root;
    this.loader = loader;
    this.clock = clock;
    lastLook = clock.instant();
    files = ProjectFiles.scan(root);
    state = new State(loader.load(files), Optional.empty());
  }

  State current() {
    if (isDue()) {
      looking.lock();
      try {
        if (isDue()) {
          look();
        }
      } finally {
        looking.unlock();
      }
    }
    return state;
  }

  /// As [#current], but sees an edit however recent.
  State newest() {
    looking.lock();
    try {
      look();
      return state;
    } finally {
      looking.unlock();
    }
  }

  private boolean isDue() {
    return Duration.between(lastLook, clock.instant()).abs().compareTo(pause) >= 0;
  }

  private void look() {
    try {
      Instant start = clock.instant();
      ProjectFiles now = ProjectFiles.scan(root);
      pause =
          Collections.max(
              List.of(
                  SHORTEST_PAUSE,
                  Duration.between(start, clock.instant()).multipliedBy(PAUSE_PER_LOOK)));
      if (!now.equals(files)) {
        reload(now);
      }
    } catch (IOException e) {
      // A cancelled call must not pass for a broken edit. Either way, the next look tries again.
      if (!Thread.currentThread().isInterrupted()) {
        keepLast("A file could not be read: " + e);
      }
    }
    lastLook = clock.instant();
  }

  private void reload(ProjectFiles now) throws IOException {
    try {
      Project project = loader.load(now);
      if (!ProjectFiles.scan(root).equals(now)) {
        throw Refusal.of(DatasetCode.INVALID_PROJECT, "Its files were still being written.");
      }
      ProjectInfo before = state.project().manifest().info();
      ProjectInfo after = project.manifest().info();
      if (!before.name().equals(after.name()) || before.majorVersion() != after.majorVersion()) {
        throw Refusal.of(
            DatasetCode.INVALID_PROJECT,
            "%s: a new name or major_version changes URLs and tool names. Restart Weir.",
            Manifest.FILE);
      }
      state = new State(project, Optional.empty());
      LOG.info("Reloaded the datasets project");
    } catch (Refusal refusal) {
      keepLast(refusal.getMessage());
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (RuntimeException e) {
      LOG.error("Could not read the edited project", e);
      keepLast("Weir failed to read it, and the log says how.");
    }
    files = now;
  }

  private void keepLast(String fault) {
    if (!state.fault().equals(Optional.of(fault))) {
      LOG.warn("Still serving the datasets project as it was before the last edit. {}", fault);
    }
    state = new State(state.project(), Optional.of(fault));
  }
}
