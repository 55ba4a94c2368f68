package dev.weir.lakehouse.scan;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.StructLikeWrapper;

/// Writes the joins that take deleted rows out of a branch of a scan.
///
/// Iceberg's planner says which delete files may touch a data file. A branch joins all those of its
/// files at once, and compares sequence numbers in the join, so that its size grows with the number
/// of files and not with the number of pairs.
record Deletes(TableState table, Function<ContentFile<?>, StoredField> layouts) {
  private static final NestedField PATH = org.apache.iceberg.MetadataColumns.DELETE_FILE_PATH;
  private static final NestedField POSITION = org.apache.iceberg.MetadataColumns.DELETE_FILE_POS;

  /// What data files must have in common to share those joins.
  ///
  /// @param partition an equality delete does not reach past its own
  /// @param keys how to read each field that an equality delete compares
  record Scope(
      boolean hasVector,
      boolean hasPositions,
      Optional<Partition> partition,
      Map<Integer, Sql> keys) {}

  record Partition(int spec, StructLikeWrapper values) {}

  static Scope scope(FileScanTask task, Projection projection) {
    Map<Integer, Sql> keys = new HashMap<>();
    files(List.of(task), Deletes::isEquality)
        .forEach(
            file ->
                file.equalityFieldIds().forEach(id -> keys.computeIfAbsent(id, projection::field)));
    return new Scope(
        task.deletes().stream().anyMatch(Deletes::isVector),
        task.deletes().stream().anyMatch(Deletes::isPositions),
        keys.isEmpty()
            ? Optional.empty()
            : Optional.of(
                new Partition(
                    task.spec().specId(),
                    StructLikeWrapper.forType(task.spec().partitionType())
                        .set(task.file().partition()))),
        keys);
  }

  /// Format version 1 has no sequence numbers, which counts as 0.
  static long sequence(ContentFile<?> file) {
    return Objects.requireNonNullElse(file.dataSequenceNumber(), 0L);
  }

  /// What follows `FROM … AS stored`, whose files are those of `tasks` in the same order.
  Sql clauses(Scope scope, List<FileScanTask> tasks) {
    List<Sql> clauses = new ArrayList<>(List.of(Sql.EMPTY));
    if (scope.hasPositions()) {
      clauses.add(positions(tasks));
    }
    files(tasks, Deletes::isEquality).stream()
        .collect(
            Collectors.groupingBy(
                DeleteFile::equalityFieldIds, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (ids, files) ->
                clauses.add(
                    equalities(scope, ids, files, tasks, Sql.of("equal" + clauses.size()))));
    if (scope.hasVector()) {
      clauses.add(DeletionVectors.clause(table, files(tasks, Deletes::isVector)));
    }
    return Sql.join(" ", clauses);
  }

  /// A position delete applies to data of its own commit too.
  private Sql positions(List<FileScanTask> tasks) {
    return Sql.of(
        """
        ANTI JOIN (
          SELECT data.file, deleted.position
          FROM (%s) AS deleted(path, position, sequence)
          JOIN (VALUES %s) AS data(file, path, sequence)
            ON data.path = deleted.path AND data.sequence <= deleted.sequence) AS positions
        ON positions.file = stored.file_index::BIGINT AND positions.position = stored.file_row_number\
        """,
        read(
            files(tasks, Deletes::isPositions),
            stored -> Sql.list(List.of(PATH, POSITION), stored::column)),
        Sql.list(
            IntStream.range(0, tasks.size()).boxed().toList(),
            index -> {
              DataFile file = tasks.get(index).file();
              return Sql.of(
                  "(%s, %s, %s)",
                  Sql.number(index), Sql.literal(file.location()), Sql.number(sequence(file)));
            }));
  }

  /// An equality delete applies only to data of earlier commits, and takes null to equal null.
  private Sql equalities(
      Scope scope, List<Integer> ids, List<DeleteFile> files, List<FileScanTask> tasks, Sql alias) {
    Function<Integer, Sql> key = id -> Sql.of("key" + id);
    return Sql.of(
        "ANTI JOIN (%s) AS %s(%s, sequence) ON %s AND %s.sequence > %s",
        read(files, stored -> Sql.list(ids, stored::field)),
        alias,
        Sql.list(ids, key),
        Sql.join(
            " AND ",
            ids.stream()
                .map(
                    id ->
                        Sql.of(
                            "(%s.%s IS NOT DISTINCT FROM %s)",
                            alias, key.apply(id), requireNonNull(scope.keys().get(id))))
                .toList()),
        alias,
        sequenceOfRow(tasks.stream().map(FileScanTask::file).toList()));
  }

  /// Some columns of delete files, and then the sequence number of each row's file.
  private Sql read(List<DeleteFile> files, Function<Projection, Sql> columns) {
    List<Sql> selects = new ArrayList<>();
    files.stream()
        .collect(Collectors.groupingBy(layouts, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (layout, alike) ->
                selects.add(
                    Sql.of(
                        "SELECT %s, %s FROM %s",
                        columns.apply(new Projection(table, layout, Map.of())),
                        sequenceOfRow(alike),
                        Projection.from(
                            table,
                            layout,
                            alike.stream()
                                .map(file -> table.files().path(file.location()))
                                .toList()))));
    return ScanSql.union(selects);
  }

  private static Sql sequenceOfRow(List<? extends ContentFile<?>> files) {
    return Sql.of(
        "[%s][stored.file_index::BIGINT + 1]", Sql.list(files, file -> Sql.number(sequence(file))));
  }

  /// Each once, in the order of the tasks. One Puffin file holds many vectors.
  private static List<DeleteFile> files(List<FileScanTask> tasks, Predicate<DeleteFile> kind) {
    Set<String> seen = new HashSet<>();
    return tasks.stream()
        .flatMap(task -> task.deletes().stream())
        .filter(file -> kind.test(file) && (isVector(file) || seen.add(file.location())))
        .toList();
  }

  private static boolean isEquality(DeleteFile file) {
    return file.content() == FileContent.EQUALITY_DELETES;
  }

  static boolean isVector(DeleteFile file) {
    return file.format() == FileFormat.PUFFIN;
  }

  private static boolean isPositions(DeleteFile file) {
    return !isEquality(file) && !isVector(file);
  }
}
