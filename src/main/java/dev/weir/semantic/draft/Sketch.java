package dev.weir.semantic.draft;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/// One table as the draft understands it: its keys, its links, and so the role of each column.
record Sketch(Keys keys, List<Link> outgoing, List<Link> incoming) {
  static Sketch of(Keys keys, List<Link> links) {
    return new Sketch(
        keys,
        links.stream().filter(link -> link.from().equals(keys.table())).toList(),
        links.stream().filter(link -> link.to().equals(keys.table())).toList());
  }

  Profile table() {
    return keys.table();
  }

  Role role(Column column) {
    Role role = Role.of(table(), column);
    boolean identifies = keys.primary().contains(column) || linkFrom(column).isPresent();
    boolean isPlainPart =
        role == Role.CATEGORY
            && !column.isNumber()
            && !keys.isPrimary(column)
            && linkFrom(column).isEmpty();
    if (identifies && role != Role.TIME && role != Role.PERIOD && !isPlainPart) {
      return Role.IDENTIFIER;
    }
    if (role != Role.STATE || snapshotTime().isPresent()) {
      return role;
    }
    // A table of accounts has one balance for each. A table of payments has a running one.
    boolean isOneRowEach =
        !incoming.isEmpty() || table().columns().stream().noneMatch(other -> other.kind().hasDay());
    return isOneRowEach ? Role.AMOUNT : Role.LEVEL;
  }

  Optional<Link> linkFrom(Column column) {
    return outgoing.stream()
        .filter(link -> link.columns().contains(column))
        .min(Comparator.comparingInt(link -> link.columns().size()));
  }

  /// The one part of the key that is a time, in a table that has a row for each thing at each time.
  Optional<Column> snapshotTime() {
    List<Column> times =
        keys.primary().stream()
            .filter(part -> part.kind().hasDay() || part.words().hasAny(Vocabulary.PERIOD))
            .toList();
    return times.size() == 1 ? Optional.of(times.getFirst()) : Optional.empty();
  }

  /// The keys other than the primary one that something refers to.
  List<List<Column>> otherKeys() {
    return incoming.stream()
        .map(Link::key)
        .filter(key -> !key.equals(keys.primary()))
        .distinct()
        .toList();
  }

  /// Whether it mainly describes the rows of other tables, rather than records events.
  boolean isLookup() {
    return !incoming.isEmpty() && outgoing.size() <= 1;
  }

  /// Any field that no row leaves empty would count the rows today. Only a key or a constant also
  /// does tomorrow.
  String countedField() {
    if (!keys.primary().isEmpty()) {
      return keys.primary().getFirst().field();
    }
    Names names = new Names();
    table().columns().forEach(column -> names.take(column.field(), ""));
    return names.take("each_row", "");
  }
}
