package dev.weir.lakehouse.load;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Settles a choice that a file does not state, such as whether 01/02/2024 is in January.
///
/// A column decides for itself if only one reading fits all its values. Otherwise the person's word
/// counts, then the other columns if they agree. What is still open is refused.
final class Conventions<T> {
  private final List<T> all;
  private final Optional<T> stated;
  private final Set<T> shown = new HashSet<>();
  private boolean isProven;

  Conventions(List<T> all, Optional<T> stated) {
    this.all = all;
    this.stated = stated;
  }

  List<T> allowed() {
    return stated.map(List::of).orElse(all);
  }

  /// Notes the readings that fit one column.
  void witness(List<T> fitting) {
    if (fitting.size() == 1) {
      shown.add(fitting.getFirst());
    }
  }

  /// Notes that a witness has a value which could hardly be anything else.
  void prove() {
    isProven = true;
  }

  boolean isProven() {
    return isProven;
  }

  boolean isStated() {
    return stated.isPresent();
  }

  /// For a column that every reading fits, each with other values.
  Optional<T> agreed() {
    return shown.size() == 1 ? shown.stream().findFirst() : Optional.empty();
  }
}
