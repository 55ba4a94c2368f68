package dev.weir.lakehouse.scan;

import dev.weir.engine.Sql;
import dev.weir.lakehouse.storage.Locations;
import dev.weir.lakehouse.storage.S3Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/// Reads whole rows of chosen files, as a scan would, so that they can be written again.
public final class Rewrites {
  private Rewrites() {}

  /// The table's columns and, from format version 3, the two that hold each row's lineage.
  public static Schema schema(TableState table) {
    return hasLineage(table)
        ? MetadataColumns.schemaWithRowLineage(table.schema())
        : table.schema();
  }

  /// A SELECT of the rows that are not deleted, in [#schema]. The files must be plain Parquet.
  public static Sql rows(TableState table, List<FileScanTask> tasks) {
    Set<String> columns =
        table.schema().columns().stream().map(NestedField::name).collect(Collectors.toSet());
    Map<String, StoredField> layouts = new HashMap<>();
    Sql select =
        new ScanSql(
                table,
                columns,
                file -> layouts.computeIfAbsent(file.location(), _ -> layout(table, file)))
            .over(tasks, (stored, files) -> hasLineage(table) ? lineage(stored, files) : Sql.EMPTY);
    return table.files() instanceof S3Storage storage
        ? new Sql(select.text(), select.parameters(), RemoteFiles.of(table, storage, tasks))
        : select;
  }

  /// Where scans keep a deletion vector once they have unpacked it.
  public static Path unpacked(TableState table, DeleteFile vector) {
    return DeletionVectors.path(table, vector);
  }

  private static boolean hasLineage(TableState table) {
    return table.metadata().formatVersion() >= 3;
  }

  /// A row that stores no lineage inherits it from its file, and keeps that when it is moved. A
  /// file from before the table's upgrade may have none to pass on.
  private static Sql lineage(Projection stored, List<FileScanTask> tasks) {
    return Sql.of(
        ", coalesce(%s, %s + stored.file_row_number) AS %s, coalesce(%s, %s) AS %s",
        stored.column(MetadataColumns.ROW_ID),
        ofFile(tasks, ContentFile::firstRowId),
        Sql.name(MetadataColumns.ROW_ID.name()),
        stored.column(MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER),
        ofFile(tasks, file -> file.firstRowId() == null ? null : file.dataSequenceNumber()),
        Sql.name(MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.name()));
  }

  private static Sql ofFile(
      List<FileScanTask> tasks, Function<ContentFile<?>, @Nullable Long> number) {
    return Sql.of(
        "([%s]::BIGINT[])[stored.file_index::BIGINT + 1]",
        Sql.list(
            tasks,
            task ->
                Optional.ofNullable(number.apply(task.file()))
                    .map(Sql::number)
                    .orElse(Sql.of("NULL"))));
  }

  private static StoredField layout(TableState table, ContentFile<?> file) {
    try {
      return ParquetFooter.layout(
          table.files().io().newInputFile(file.location(), file.fileSizeInBytes()));
    } catch (ParquetFooter.Malformed e) {
      throw table.unreadable(
          "its file '%s' %s".formatted(Locations.fileName(file.location()), e.getMessage()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
