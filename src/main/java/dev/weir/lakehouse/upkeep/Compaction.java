package dev.weir.lakehouse.upkeep;

import dev.weir.config.TempFolder;
import dev.weir.lakehouse.load.SchemaRules;
import dev.weir.lakehouse.scan.TableState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.PartitionMap;

/// Rewrites the small files of a table's main branch, and those with deleted rows, in one commit.
///
/// It holds no lock. Three things keep a commit that comes between from being undone:
///
/// - New files take the sequence number of the snapshot that was read, so later equality deletes
///   still apply to them.
/// - Iceberg refuses the commit if a position delete or deletion vector has come for an old file.
/// - It also refuses if an old file has left the table.
final class Compaction {
  private static final long TARGET_BYTES = 128L << 20;

  /// A file is uploaded in one request.
  private static final long LARGEST_TARGET = 1L << 30;

  /// As in Iceberg, so that a large file is not written again for each small one that joins it.
  private static final int FEWEST_FILES = 5;

  /// Bounds the statement that reads a group.
  private static final int MOST_FILES = 1000;

  private final Operations operations;
  private final TableState table;
  private final long target;
  private final List<FileScanTask> tasks = new ArrayList<>();
  private final List<List<FileScanTask>> groups = new ArrayList<>();

  /// Plans, and changes nothing.
  Compaction(Operations operations) throws IOException {
    this.operations = operations;
    table = operations.state();
    target =
        Math.min(
            LARGEST_TARGET,
            table
                .metadata()
                .propertyAsLong(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, TARGET_BYTES));
    try (CloseableIterable<FileScanTask> planned = operations.table().newScan().planFiles()) {
      planned.forEach(tasks::add);
    }
    tasks.sort(
        Comparator.comparing((FileScanTask task) -> task.file().dataSequenceNumber())
            .thenComparing(task -> task.file().location()));
    PartitionMap<List<FileScanTask>> partitions = PartitionMap.create(table.metadata().specsById());
    for (FileScanTask task : tasks) {
      if (isSmall(task.length()) || !task.deletes().isEmpty()) {
        partitions
            .computeIfAbsent(task.file().specId(), task.file().partition(), ArrayList::new)
            .add(task);
      }
    }
    partitions.values().forEach(this::pack);
    if (!groups.isEmpty()) {
      requireRewritable();
    }
  }

  Report.Compacted planned() {
    return new Report.Compacted(rewritten().size(), spentDeletes().size(), groups.size());
  }

  Report.Compacted run(TempFolder temp) throws IOException, InterruptedException {
    if (groups.isEmpty()) {
      return planned();
    }
    Snapshot read = table.snapshot().orElseThrow();
    List<DataFile> written = new ArrayList<>();
    for (List<FileScanTask> group : groups) {
      written.addAll(new Rewriter(table, operations.home(), temp).rewrite(group));
    }
    RewriteFiles rewrite =
        operations
            .table()
            .newRewrite()
            .validateFromSnapshot(read.snapshotId())
            .dataSequenceNumber(read.sequenceNumber());
    rewritten().forEach(task -> rewrite.deleteFile(task.file()));
    spentDeletes().forEach(rewrite::deleteFile);
    written.forEach(rewrite::addFile);
    try {
      rewrite.commit();
    } catch (ValidationException | CommitFailedException overtaken) {
      written.forEach(file -> operations.io().deleteFile(file.location()));
      throw new LeftAlone("a writer changed it meanwhile");
    }
    return new Report.Compacted(rewritten().size(), spentDeletes().size(), written.size());
  }

  private boolean isSmall(long bytes) {
    return bytes < target * 3 / 4;
  }

  /// Neighbours in time stay together, which keeps the files' bounds narrow.
  private void pack(List<FileScanTask> partition) {
    List<FileScanTask> group = new ArrayList<>();
    long bytes = 0;
    for (FileScanTask task : partition) {
      if (bytes + task.length() > target || group.size() == MOST_FILES) {
        consider(group, bytes);
        group = new ArrayList<>();
        bytes = 0;
      }
      group.add(task);
      bytes += task.length();
    }
    consider(group, bytes);
  }

  private void consider(List<FileScanTask> group, long bytes) {
    if (group.size() >= FEWEST_FILES
        || (group.size() > 1 && !isSmall(bytes))
        || group.stream().anyMatch(task -> !task.deletes().isEmpty())) {
      groups.add(group);
    }
  }

  private List<FileScanTask> rewritten() {
    return groups.stream().flatMap(List::stream).toList();
  }

  /// Every file that has deletes is rewritten, so none of these applies to anything afterwards.
  private Set<DeleteFile> spentDeletes() {
    return DeleteFileSet.of(tasks.stream().flatMap(task -> task.deletes().stream()).toList());
  }

  private void requireRewritable() {
    for (NestedField field : TypeUtil.indexById(table.schema().asStruct()).values()) {
      if (!isWrittenExactly(field.type())) {
        throw new LeftAlone(
            "Weir does not write the type %s, of '%s'".formatted(field.type(), field.name()));
      }
    }
    for (FileScanTask task : rewritten()) {
      if (Stream.<ContentFile<?>>concat(Stream.of(task.file()), task.deletes().stream())
          .anyMatch(
              file ->
                  file.keyMetadata() != null
                      || (file.format() != FileFormat.PARQUET
                          && file.format() != FileFormat.PUFFIN))) {
        throw new LeftAlone("it has files that are encrypted, or not Parquet");
      }
    }
  }

  private static boolean isWrittenExactly(Type type) {
    return SchemaRules.isWritable(type) && !type.equals(Types.TimestampNanoType.withZone());
  }
}
