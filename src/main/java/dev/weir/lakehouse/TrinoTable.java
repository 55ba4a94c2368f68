package dev.weir.lakehouse;

import dev.weir.engine.Sql;
import dev.weir.engine.trino.TrinoCode;
import dev.weir.lakehouse.scan.DuckTypes;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/// A table as Trino reads it through one of its catalogs, at the very snapshot that Weir read.
public record TrinoTable(String catalog, LakeTable table) {
  /// Trino 476 reads neither the deletion vectors nor the default values of version 3.
  private static final int NEWEST_FORMAT = 2;

  /// A relation with at least these top-level columns.
  ///
  /// Trino reads a snapshot by the schema that it was written with. Columns may have been added,
  /// renamed or widened since, so they are then matched by their ids.
  public Sql relation(Set<String> columns) {
    // An attached catalog may show a caller a table, and yet withhold its files.
    String _ = table.version();
    if (table.metadata().formatVersion() > NEWEST_FORMAT) {
      throw unsupported("it has format version " + table.metadata().formatVersion());
    }
    if (table.name().name().contains("$")) {
      throw unsupported("a '$' in a name stands for a metadata table there");
    }
    Sql name =
        Sql.of(
            "%s.%s.%s",
            Sql.name(catalog),
            Sql.name(table.name().namespace().dotted()),
            Sql.name(table.name().name()));
    if (table.snapshotId().isEmpty()) {
      return Sql.of("(SELECT * FROM %s WHERE false)", name);
    }
    long snapshot = table.snapshotId().getAsLong();
    Sql pinned = Sql.of("%s FOR VERSION AS OF %s", name, Sql.number(snapshot));
    Schema written = table.at(snapshot).schema();
    requireComparable(written);
    return columns.isEmpty()
            || (written.sameSchema(table.schema()) && written.sameSchema(table.metadata().schema()))
        ? pinned
        : Sql.of(
            "(SELECT %s FROM %s)",
            Sql.list(
                fields(columns),
                field -> Sql.of("%s AS %s", asOf(field, written), Sql.name(field.name()))),
            pinned);
  }

  /// Whether Trino still finds the snapshot, and takes its columns for the same ones.
  public boolean holdsFor(LakeTable now) {
    Schema then = table.metadata().schema();
    return table.snapshotId().stream().allMatch(id -> now.metadata().snapshot(id) != null)
        && then.columns().stream().allMatch(column -> isUnchanged(column, now.metadata().schema()));
  }

  /// The first rows of these columns, in the order of the schema.
  public Sql head(Set<String> columns, int rows) {
    return Sql.of(
        "SELECT %s FROM %s LIMIT %s",
        Sql.list(fields(columns), field -> Sql.name(field.name())),
        relation(columns),
        Sql.number(rows));
  }

  private List<NestedField> fields(Set<String> columns) {
    return table.schema().columns().stream()
        .filter(field -> columns.contains(field.name()))
        .toList();
  }

  /// An equality delete on a struct's member makes Trino 476 leave out every row, and one on a
  /// dropped column makes it fail.
  private void requireComparable(Schema written) {
    for (int id : table.comparedFields()) {
      if (written.asStruct().field(id) == null
          || table.metadata().schema().asStruct().field(id) == null) {
        throw unsupported(
            "its equality deletes compare a nested or dropped column, until it is compacted");
      }
    }
  }

  /// Trino leaves out files by looking a filter's column up in the newest schema, by the name that
  /// it had in the snapshot. It may find another column there. So one that has changed is read in a
  /// way through which no filter passes.
  private Sql stored(NestedField column) {
    return isUnchanged(column, table.metadata().schema())
        ? Sql.name(column.name())
        : Sql.of("element_at(ARRAY[%s], 1)", Sql.name(column.name()));
  }

  private static boolean isUnchanged(NestedField column, Schema later) {
    NestedField same = later.asStruct().field(column.fieldId());
    return same != null && same.name().equals(column.name()) && same.type().equals(column.type());
  }

  private Sql asOf(NestedField field, Schema written) {
    NestedField then = written.asStruct().field(field.fieldId());
    Sql value = then == null ? Sql.of("NULL") : stored(then);
    return then != null && then.type().equals(field.type())
        ? value
        : Sql.of("CAST(%s AS " + spelling(field) + ")", value);
  }

  private String spelling(NestedField field) {
    Type type = field.type();
    return switch (type.typeId()) {
      case BOOLEAN, INTEGER, LONG, DOUBLE, DECIMAL, STRING, UUID, DATE -> DuckTypes.of(type).text();
      case FLOAT -> "REAL";
      case FIXED, BINARY -> "VARBINARY";
      case TIME -> "TIME(6)";
      case TIMESTAMP -> DuckTypes.isZoned(type) ? "TIMESTAMP(6) WITH TIME ZONE" : "TIMESTAMP(6)";
      default -> throw unsupported("a nested column was added or changed after its last write");
    };
  }

  private Refusal unsupported(String cause) {
    return Refusal.of(
            TrinoCode.UNSUPPORTED_ON_TRINO,
            "Table '%s' cannot be read on Trino: %s.",
            table.name().dotted(),
            cause)
        .next("An operator can run this database on DuckDB.");
  }
}
