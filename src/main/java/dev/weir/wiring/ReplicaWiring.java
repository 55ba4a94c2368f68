package dev.weir.wiring;

import com.google.common.base.Suppliers;
import dev.weir.config.Setting;
import dev.weir.datasets.DatasetTools;
import dev.weir.lakehouse.Lakehouse;
import dev.weir.lakehouse.storage.S3Location;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.scratch.SharedFiles;
import dev.weir.scratch.Shelf;
import dev.weir.store.Store;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/// Wires what several servers share beyond the control database.
final class ReplicaWiring {
  static final Setting<Optional<S3Location>> SHARED_SCRATCH =
      Setting.optional(
          "shared_scratch",
          "For replicas: s3://BUCKET/PREFIX, through which they share large scratch tables and"
              + " exports.",
          text ->
              S3Location.parse(text)
                  .orElseThrow(() -> new IllegalArgumentException("s3://BUCKET/PREFIX")));

  static final List<Setting<?>> SETTINGS = List.of(Store.SERVER, SHARED_SCRATCH);

  private ReplicaWiring() {}

  /// Empty for a server that is on its own.
  static Optional<Shelf> shelf(Weir weir, InstantSource clock) {
    return weir.settings()
        .get(SHARED_SCRATCH)
        .map(
            location ->
                new Shelf(
                    weir.store(),
                    new OnS3(
                        Suppliers.memoize(
                            () ->
                                weir.lakehouse()
                                    .storages()
                                    .open("scratch", Optional.of(location.toString())))),
                    Map.of(
                        Lakehouse.GRANT,
                        weir.lakehouse()::holds,
                        DatasetTools.GRANT,
                        (caller, terms) ->
                            weir.datasets()
                                .filter(datasets -> DatasetTools.holds(datasets, caller, terms))
                                .isPresent()),
                    weir.settings(),
                    clock));
  }

  private record OnS3(Supplier<Storage> storage) implements SharedFiles {
    @Override
    public void put(String name, Path file) throws IOException {
      // The storage may take the file that it is given.
      Path link = Files.createLink(file.resolveSibling(name), file);
      try {
        storage.get().put(link, location(name));
      } finally {
        Files.deleteIfExists(link);
      }
    }

    @Override
    public InputStream open(String name) {
      return storage.get().io().newInputFile(location(name)).newStream();
    }

    @Override
    public void delete(String name) {
      storage.get().io().deleteFile(location(name));
    }

    private String location(String name) {
      return storage.get().location() + "/" + name;
    }
  }
}
