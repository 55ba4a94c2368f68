package dev.weir.datasets.parameters;

import java.util.Optional;
import java.util.Set;

/// All the options of one parameter, for every user and every selection of its parent.
interface Options {
  /// Applies what was given, or else the default, to the options that the viewer sees.
  Selection select(Audience.Viewer viewer, Optional<Given> given);

  /// The ids of all the options that the viewer sees. Only a select has any.
  default Set<String> ids(Audience.Viewer viewer) {
    return Set.of();
  }
}
