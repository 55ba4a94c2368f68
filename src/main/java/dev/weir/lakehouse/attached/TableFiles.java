package dev.weir.lakehouse.attached;

import static java.util.Objects.requireNonNull;

import dev.weir.lakehouse.storage.S3Keys;
import dev.weir.lakehouse.storage.S3Location;
import dev.weir.lakehouse.storage.S3Server;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.lakehouse.storage.Storages;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.jspecify.annotations.Nullable;

/// Opens the files of one table of an attached catalog, with the credentials that it vends.
///
/// A catalog can name any location, Weir's own among them. So the server's keys are used only under
/// a prefix that the operator gave, and no file of this machine is ever read.
final class TableFiles {
  /// A scratch table may be worked out long after its question, so keys are renewed: this long
  /// before they expire, or after [#UNDATED_LIFE].
  private static final Duration MARGIN = Duration.ofMinutes(1);

  private static final Duration UNDATED_LIFE = Duration.ofMinutes(5);

  private final Attachment attachment;
  private final Storages storages;
  private final Path folder;
  private final Map<String, String> configuration;
  private final Supplier<Optional<LoadTableResponse>> reload;
  private final ReentrantLock renewing = new ReentrantLock();
  private @Nullable S3Keys keys;
  private Instant renewal = Instant.MIN;

  TableFiles(
      Attachment attachment,
      Storages storages,
      Path folder,
      Map<String, String> configuration,
      Supplier<Optional<LoadTableResponse>> reload) {
    this.attachment = attachment;
    this.storages = storages;
    this.folder = folder;
    this.configuration = configuration;
    this.reload = reload;
  }

  Storage of(LoadTableResponse loaded) {
    S3Location location =
        S3Location.parse(loaded.tableMetadata().location())
            .orElseThrow(
                () ->
                    Refusal.of(
                        CommonCode.UNSUPPORTED,
                        "The table's files are not on S3, and Weir reads an attached catalog's"
                            + " files from nowhere else."));
    if (attachment.serverKeysFor().isPresent()) {
      if (attachment
          .serverKeysFor()
          .flatMap(S3Location::parse)
          .filter(allowed -> allowed.covers(location))
          .isEmpty()) {
        throw Refusal.of(
                CommonCode.FORBIDDEN,
                "The table's files lie outside the prefix for which the catalog was attached.")
            .next("An operator can attach it with a wider --server-keys-for.");
      }
      return storages.foreign(location, folder);
    }
    keep(loaded);
    try {
      return storages.foreign(location, S3Server.of(properties(loaded)), this::keys, folder);
    } catch (IllegalArgumentException _) {
      throw Refusal.of(
          CommonCode.UNSUPPORTED,
          "The attached catalog names an S3 endpoint or region that is malformed.");
    }
  }

  private S3Keys keys() {
    renewing.lock();
    try {
      if (Instant.now().isAfter(renewal)) {
        keep(reload.get().orElseThrow(TableFiles::noKeys));
      }
      return requireNonNull(keys);
    } finally {
      renewing.unlock();
    }
  }

  private void keep(LoadTableResponse loaded) {
    keys = S3Keys.of(properties(loaded)).orElseThrow(TableFiles::noKeys);
    renewal = keys.expiry().map(end -> end.minus(MARGIN)).orElse(Instant.now().plus(UNDATED_LIFE));
  }

  /// The specification ranks the credential with the longest matching prefix above the table's
  /// configuration, and that above the catalog's.
  private Map<String, String> properties(LoadTableResponse loaded) {
    Map<String, String> properties = new HashMap<>(configuration);
    properties.putAll(loaded.config());
    String location = loaded.tableMetadata().location() + "/";
    loaded.credentials().stream()
        .filter(credential -> location.startsWith(credential.prefix()))
        .max(Comparator.comparingInt(credential -> credential.prefix().length()))
        .ifPresent(credential -> properties.putAll(credential.config()));
    return properties;
  }

  private static Refusal noKeys() {
    return Refusal.of(
            CatalogCode.CATALOG_DENIED,
            "The attached catalog gives no credentials for the table's files.")
        .next(
            "Ask its owner for the right to read the data. If it vends none at all, an operator can"
                + " attach it with --server-keys-for.");
  }
}
