package dev.weir.lakehouse.scan;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.jspecify.annotations.Nullable;

/// A field as one Parquet file stores it. A list has its element as its one child, and a map its
/// key and value.
record StoredField(String name, OptionalInt id, Kind kind, List<StoredField> children) {
  enum Kind {
    BOOLEAN,
    INT32,
    INT64,
    INT96,
    FLOAT,
    DOUBLE,
    BYTES,
    TEXT,
    DECIMAL,
    DATE,
    TIME,
    TIMESTAMP,
    UUID,
    GEOMETRY,
    VARIANT,
    STRUCT,
    LIST,
    MAP,
    OTHER
  }

  boolean hasIds() {
    return children.stream().anyMatch(child -> child.id.isPresent() || child.hasIds());
  }

  /// The same layout, with the ids that a table's name mapping gives its fields.
  StoredField mapped(@Nullable MappedFields mapping) {
    List<StoredField> mapped = new ArrayList<>();
    for (StoredField child : children) {
      String known =
          switch (kind) {
            case LIST -> "element";
            case MAP -> mapped.isEmpty() ? "key" : "value";
            default -> child.name;
          };
      Optional<MappedField> entry =
          (mapping == null ? List.<MappedField>of() : mapping.fields())
              .stream().filter(field -> field.names().contains(known)).findFirst();
      OptionalInt mappedId =
          entry.map(MappedField::id).map(OptionalInt::of).orElse(OptionalInt.empty());
      mapped.add(
          new StoredField(child.name, mappedId, child.kind, child.children)
              .mapped(entry.map(MappedField::nestedMapping).orElse(null)));
    }
    return new StoredField(name, id, kind, List.copyOf(mapped));
  }

  /// The position of the child with this id, or -1.
  int indexOf(int fieldId) {
    return children.stream().map(StoredField::id).toList().indexOf(OptionalInt.of(fieldId));
  }
}
