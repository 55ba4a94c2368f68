package dev.weir.lakehouse.scan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Interner;
import dev.weir.engine.RemoteFile;
import dev.weir.engine.Sql;
import dev.weir.lakehouse.storage.Locations;
import dev.weir.lakehouse.storage.S3Storage;
import dev.weir.lakehouse.storage.Transfers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;

/// Plans scans, and remembers what cannot change: a snapshot's files, a file's layout, and the SQL
/// for a choice of files and columns. A warm scan only tests each file against its filter.
public final class Scanner {
  private static final int MOST_COLUMN_BOUNDS = 1_000_000;
  private static final int MOST_LAYOUTS = 100_000;
  private static final int MOST_SQL_CHARACTERS = 16_000_000;

  private record Version(String id, LastCommit commit) {
    Version(TableState table) {
      this(table.version(), table.lastCommit());
    }
  }

  private record Choice(Version version, Set<String> columns, BitSet files) {}

  private final Cache<Version, List<FileScanTask>> plans =
      Caffeine.newBuilder()
          .maximumWeight(MOST_COLUMN_BOUNDS)
          .<Version, List<FileScanTask>>weigher((_, tasks) -> weight(tasks))
          .build();
  private final Cache<Path, StoredField> layouts =
      Caffeine.newBuilder().maximumSize(MOST_LAYOUTS).build();

  /// Most files of a table have the same layout, which is then held once.
  private final Interner<StoredField> distinctLayouts = Interner.newWeakInterner();

  private final Cache<Choice, Sql> statements =
      Caffeine.newBuilder()
          .maximumWeight(MOST_SQL_CHARACTERS)
          .<Choice, Sql>weigher((_, sql) -> sql.text().length())
          .build();

  public Sql scan(TableState table, Set<String> columns, Expression pruning) {
    List<FileScanTask> tasks = plan(table);
    return select(table, columns, tasks, Pruning.survivors(table, pruning, tasks));
  }

  public ScanSize size(TableState table, Expression pruning) {
    List<FileScanTask> tasks = plan(table);
    return Pruning.survivors(table, pruning, tasks).stream()
        .mapToObj(index -> tasks.get(index).file())
        .map(file -> new ScanSize(file.recordCount(), file.fileSizeInBytes()))
        .reduce(ScanSize.NOTHING, ScanSize::plus);
  }

  /// Most snapshots say that they have no equality deletes, and are not planned for this.
  public Set<Integer> comparedFields(TableState table) {
    boolean hasNone =
        table
            .snapshot()
            .map(Snapshot::summary)
            .filter(summary -> "0".equals(summary.get(SnapshotSummary.TOTAL_EQ_DELETES_PROP)))
            .isPresent();
    return hasNone
        ? Set.of()
        : plan(table).stream()
            .flatMap(task -> task.deletes().stream())
            .filter(deletes -> deletes.content() == FileContent.EQUALITY_DELETES)
            .flatMap(deletes -> deletes.equalityFieldIds().stream())
            .collect(Collectors.toSet());
  }

  public Sql head(TableState table, Set<String> columns, int rows) {
    List<FileScanTask> tasks = plan(table);
    BitSet chosen = new BitSet();
    long certain = 0;
    for (int index = 0; index < tasks.size() && certain < rows; index++) {
      chosen.set(index);
      certain += fewestRows(tasks.get(index));
    }
    return Sql.of("FROM (%s) LIMIT %s", select(table, columns, tasks, chosen), Sql.number(rows));
  }

  private static long fewestRows(FileScanTask task) {
    if (task.deletes().stream()
        .anyMatch(deletes -> deletes.content() == FileContent.EQUALITY_DELETES)) {
      return 0;
    }
    return Math.max(
        0,
        task.file().recordCount()
            - task.deletes().stream().mapToLong(DeleteFile::recordCount).sum());
  }

  private Sql select(
      TableState table, Set<String> columns, List<FileScanTask> tasks, BitSet chosen) {
    Choice choice = new Choice(new Version(table), Set.copyOf(columns), chosen);
    Supplier<List<FileScanTask>> files = () -> chosen.stream().mapToObj(tasks::get).toList();
    Supplier<Sql> write =
        () -> new ScanSql(table, columns, file -> layout(table, file)).over(files.get());
    if (!(table.files() instanceof S3Storage storage)) {
      return remembered(statements, choice, write);
    }
    // These fetch with this call's credentials, so they are not remembered with the statement.
    List<RemoteFile> remote = RemoteFiles.of(table, storage, files.get());
    Sql select =
        remembered(
            statements,
            choice,
            () -> {
              Transfers.all(
                  RemoteFiles.parquet(files.get()), Transfers.AT_ONCE, file -> layout(table, file));
              return write.get();
            });
    return new Sql(select.text(), select.parameters(), remote);
  }

  /// Holds no lock while it waits for S3, which would hold up scans of other tables.
  private static <K, V> V remembered(Cache<K, V> cache, K key, Supplier<V> work) {
    V value = cache.getIfPresent(key);
    if (value == null) {
      value = work.get();
      cache.put(key, value);
    }
    return value;
  }

  private StoredField layout(TableState table, ContentFile<?> file) {
    Path path = table.files().path(file.location());
    if (file.keyMetadata() != null) {
      throw table.unreadable("its files are encrypted");
    }
    if (file.format() != FileFormat.PARQUET) {
      throw table
          .unreadable("it has %s files, and Weir reads Parquet".formatted(file.format()))
          .next("Rewrite them with write.format.default=parquet.");
    }
    String name = Locations.fileName(file.location());
    return remembered(
        layouts,
        path,
        () -> {
          try {
            return distinctLayouts.intern(
                ParquetFooter.layout(
                    table.files().io().newInputFile(file.location(), file.fileSizeInBytes())));
          } catch (NotFoundException _) {
            throw table.unreadable("its file '%s' is missing".formatted(name));
          } catch (ParquetFooter.Malformed e) {
            throw table.unreadable("its file '%s' %s".formatted(name, e.getMessage()));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /// Every live file with its deletes, oldest first.
  private List<FileScanTask> plan(TableState table) {
    return table
        .snapshot()
        .map(
            snapshot ->
                remembered(
                    plans,
                    new Version(table),
                    () -> {
                      forgetBefore(table.lastCommit());
                      return plan(table, snapshot);
                    }))
        .orElse(List.of());
  }

  private void forgetBefore(LastCommit commit) {
    plans.asMap().keySet().removeIf(version -> version.commit().isBefore(commit));
    statements.asMap().keySet().removeIf(choice -> choice.version().commit().isBefore(commit));
  }

  private static List<FileScanTask> plan(TableState table, Snapshot snapshot) {
    if (snapshot.keyId() != null
        || table.metadata().properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw table.unreadable("it is encrypted");
    }
    TableScan scan =
        new BaseTable(
                new StaticTableOperations(table.metadata(), table.files().io()),
                table.name(),
                _ -> {})
            .newScan()
            .includeColumnStats();
    if (!snapshot.equals(table.metadata().currentSnapshot())) {
      scan = scan.useSnapshot(snapshot.snapshotId());
    }
    return table.files() instanceof S3Storage ? planRemotely(table, scan) : tasks(table, scan);
  }

  /// Iceberg's own pool is as small as the machine, serves local tables too, and ignores a cancel.
  private static List<FileScanTask> planRemotely(TableState table, TableScan scan) {
    try (ExecutorService readers =
        Executors.newFixedThreadPool(Transfers.AT_ONCE, Thread.ofVirtual().factory())) {
      try {
        return tasks(table, scan.planWith(readers));
      } finally {
        readers.shutdownNow();
      }
    }
  }

  private static List<FileScanTask> tasks(TableState table, TableScan scan) {
    List<FileScanTask> tasks = new ArrayList<>();
    try (CloseableIterable<FileScanTask> planned = scan.planFiles()) {
      planned.forEach(tasks::add);
    } catch (NotFoundException _) {
      throw table.unreadable("one of its manifests is missing");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    tasks.sort(
        Comparator.comparingLong((FileScanTask task) -> Deletes.sequence(task.file()))
            .thenComparing(task -> task.file().location()));
    return List.copyOf(tasks);
  }

  private static int weight(List<FileScanTask> tasks) {
    long weight =
        tasks.isEmpty()
            ? 1
            : (long) tasks.size() * (tasks.getFirst().schema().columns().size() + 4);
    return (int) Math.min(weight, MOST_COLUMN_BOUNDS / 2);
  }
}
