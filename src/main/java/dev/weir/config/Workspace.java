package dev.weir.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/// The folder that Weir works in. Everything in it is optional.
public record Workspace(Path root) {
  public Workspace {
    root = root.toAbsolutePath().normalize();
  }

  public Path settingsFile() {
    return root.resolve("weir.yml");
  }

  /// Where Weir stores things. It does not exist until [#createState] is called.
  public Path state() {
    return root.resolve(".weir");
  }

  public Path controlDatabase() {
    return state().resolve("control.db");
  }

  public Path warehouse() {
    return state().resolve("warehouse");
  }

  /// Where the built models of a datasets project are.
  public Path builds() {
    return state().resolve("builds");
  }

  /// Where copies of the data files on S3 are kept.
  public Path cache() {
    return state().resolve("cache");
  }

  /// Makes the state folder, private to its owner, if it is not there yet.
  public void createState() throws IOException {
    Files.createDirectories(root);
    Folders.createPrivate(state());
    Disk.syncName(Files.createDirectories(warehouse()));
  }
}
