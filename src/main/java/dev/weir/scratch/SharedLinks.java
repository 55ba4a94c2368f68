package dev.weir.scratch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.weir.access.Rights;
import dev.weir.store.Ids;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Export links on the [Shelf], so that any replica serves them.
record SharedLinks(Shelf shelf, Rights rights) {
  record Description(
      String callerName,
      boolean isOutsider,
      long bytes,
      String fileName,
      String mediaType,
      List<Grant.Written> grants) {}

  void put(
      String token,
      Caller caller,
      Set<Grant> grants,
      Path file,
      Exports.Download download,
      Duration life)
      throws IOException {
    Description description =
        new Description(
            caller.name(),
            caller instanceof Caller.Outsider,
            download.bytes(),
            download.fileName(),
            download.mediaType(),
            Shelf.written(grants));
    shelf.put(
        new Shelf.Item(
            new Shelf.Key(Shelf.Kind.EXPORT, name(token), caller.id()),
            Ids.next("export"),
            Json.MAPPER.writeValueAsString(description)),
        file,
        life,
        Statement.IfTaken.REPLACE);
  }

  /// While the link and its caller's rights last.
  Optional<Exports.Download> redeem(String token) {
    return shelf.export(name(token)).flatMap(this::download);
  }

  private Optional<Exports.Download> download(Shelf.Item item) {
    Description link = Json.MAPPER.readValue(item.description(), Description.class);
    String id = item.key().caller();
    Caller caller =
        link.isOutsider()
            ? new Caller.Outsider(id, link.callerName())
            : new Caller.User(id, link.callerName());
    return Optional.of(
            new Exports.Download(
                () -> shelf.open(item).orElseThrow(() -> new NoSuchFileException(link.fileName())),
                link.bytes(),
                link.fileName(),
                link.mediaType()))
        .filter(
            _ ->
                rights.exists(caller)
                    && shelf.inherited(link.grants(), caller).stream().allMatch(Grant::holds));
  }

  private static String name(String token) {
    return Hashing.sha256().hashString(token, UTF_8).toString();
  }
}
