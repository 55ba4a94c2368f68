package dev.weir.lakehouse.attached;

import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Where a secret is: an environment variable, or a file. It is read when it is needed, so it can
/// be rotated.
public record Secret(Source source, String name) {
  private static final Logger LOG = LoggerFactory.getLogger(Secret.class);

  /// What `name` names.
  public enum Source {
    VARIABLE,
    FILE
  }

  /// Empty if it is not there, or is blank.
  public Optional<String> find() {
    try {
      return Optional.ofNullable(
              source == Source.FILE ? Files.readString(Path.of(name)) : System.getenv(name))
          .map(String::strip)
          .filter(text -> !text.isEmpty());
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  /// Only the log says where it should have been.
  String read() {
    return find()
        .orElseThrow(
            () -> {
              LOG.warn(
                  "The secret of an attached catalog should be in the {} {}",
                  source.name().toLowerCase(Locale.ROOT),
                  name);
              return Refusal.of(
                      CatalogCode.CATALOG_DENIED, "Weir lacks the secret for the attached catalog.")
                  .next("An operator finds in the log where it belongs.");
            });
  }
}
