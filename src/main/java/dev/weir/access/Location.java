package dev.weir.access;

import java.net.URI;
import java.nio.file.Path;

/// A place that the [Gate] has let through.
public sealed interface Location {
  /// A path in the readable tree.
  ///
  /// @param path as it was named, which is what relative references start from
  /// @param real with links resolved, which is what was judged and what is read
  record Local(Path path, Path real) implements Location {}

  /// A URL under an allowed prefix.
  ///
  /// @param isSigned whether requests carry the operator's AWS credentials
  record Remote(URI uri, boolean isSigned) implements Location {}
}
