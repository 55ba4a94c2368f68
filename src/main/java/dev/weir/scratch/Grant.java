package dev.weir.scratch;

import dev.weir.tool.Caller;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/// A right under which a scratch table was made. The table, and all that derives from it, ends with
/// the right. Make it a record, so that equal grants are checked once.
@FunctionalInterface
public interface Grant {
  /// Read anew on each use of the table.
  boolean holds();

  /// The grant as another replica can judge it. Without one, it holds nowhere else.
  default Optional<Written> written() {
    return Optional.empty();
  }

  /// A grant as JSON, for the [Judge] of its kind.
  record Written(String kind, JsonNode terms) {}

  /// Says whether a written grant holds now.
  @FunctionalInterface
  interface Judge {
    boolean holds(Caller caller, JsonNode terms);
  }
}
