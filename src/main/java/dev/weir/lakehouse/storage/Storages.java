package dev.weir.lakehouse.storage;

import dev.weir.config.Settings;
import dev.weir.config.Workspace;
import dev.weir.engine.EngineSettings;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Opens the [Storage] of each of a workspace's databases.
public final class Storages {
  private final Workspace workspace;
  private final Settings settings;
  private @Nullable Aws aws;
  private @Nullable FileCache cache;

  public Storages(Workspace workspace, Settings settings) {
    this.workspace = workspace;
    this.settings = settings;
  }

  /// The location to record for a new database. There is none for one in the workspace, which may
  /// be moved.
  public Optional<String> locationOfNew(String databaseId) {
    return settings.get(StorageSettings.NEW_DATABASES).map(parent -> parent + databaseId);
  }

  /// A database of Weir's own, by what was recorded for it.
  public Storage open(String databaseId, Optional<String> location) {
    if (location.isEmpty()) {
      return new LocalStorage(workspace.warehouse().resolve(databaseId));
    }
    S3Location root = S3Location.parse(location.get()).orElseThrow();
    Optional<String> ownBucket = Optional.of(root.bucket()).filter(databaseId::equals);
    return new S3Storage(
        root,
        aws().asServer(ownBucket),
        aws(),
        aws().endpointForClients(),
        cache(),
        copiesOf(databaseId));
  }

  /// A table of another catalog, with the keys that it vends. `folder` lies in [#copiesOf] its
  /// database.
  public Storage foreign(S3Location table, S3Server server, Supplier<S3Keys> keys, Path folder) {
    return new S3Storage(
        table,
        aws().with(server, keys),
        (_, _, _) -> Vended.NOTHING,
        server.endpoint(),
        cache(),
        folder);
  }

  /// A table of another catalog, with the server's own keys.
  public Storage foreign(S3Location table, Path folder) {
    return new S3Storage(
        table,
        aws().asServer(Optional.empty()),
        (_, _, _) -> Vended.NOTHING,
        Optional.empty(),
        cache(),
        folder);
  }

  /// The folder in the cache that holds the copies of a database's files.
  public Path copiesOf(String databaseId) {
    return workspace.cache().resolve(databaseId);
  }

  private synchronized Aws aws() {
    if (aws == null) {
      aws = new Aws(settings);
    }
    return aws;
  }

  private synchronized FileCache cache() {
    if (cache == null) {
      cache =
          new FileCache(
              workspace.cache(),
              settings.get(StorageSettings.CACHE),
              settings.get(EngineSettings.WAIT));
    }
    return cache;
  }
}
