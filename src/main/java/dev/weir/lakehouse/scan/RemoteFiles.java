package dev.weir.lakehouse.scan;

import dev.weir.engine.RemoteFile;
import dev.weir.lakehouse.storage.S3Storage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileScanTask;

/// What has to be fetched before a worker can scan some files on S3.
final class RemoteFiles {
  private RemoteFiles() {}

  /// Refuses more than the cache could hold, before anything is fetched.
  static List<RemoteFile> of(TableState table, S3Storage storage, List<FileScanTask> tasks) {
    List<RemoteFile> files = new ArrayList<>();
    parquet(tasks)
        .forEach(file -> files.add(storage.remote(file.location(), file.fileSizeInBytes())));
    for (FileScanTask task : tasks) {
      task.deletes().stream()
          .filter(Deletes::isVector)
          .forEach(
              vector ->
                  files.add(
                      storage.derived(
                          DeletionVectors.path(table, vector),
                          DeletionVectors.mostBytes(vector, task.file().recordCount()),
                          file -> DeletionVectors.unpack(table, vector, file))));
    }
    storage.expect(files);
    return files;
  }

  /// The data files, and the delete files that are not vectors, each once.
  static Collection<ContentFile<?>> parquet(List<FileScanTask> tasks) {
    Map<String, ContentFile<?>> files = new LinkedHashMap<>();
    for (FileScanTask task : tasks) {
      files.put(task.file().location(), task.file());
      task.deletes().stream()
          .filter(file -> !Deletes.isVector(file))
          .forEach(file -> files.put(file.location(), file));
    }
    return files.values();
  }
}
