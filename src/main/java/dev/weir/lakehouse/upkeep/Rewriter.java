package dev.weir.lakehouse.upkeep;

import dev.weir.config.TempFolder;
import dev.weir.engine.DuckDb;
import dev.weir.engine.RemoteFile;
import dev.weir.engine.Sql;
import dev.weir.lakehouse.load.DataFileWriter;
import dev.weir.lakehouse.load.Workbench;
import dev.weir.lakehouse.scan.Rewrites;
import dev.weir.lakehouse.scan.TableState;
import dev.weir.lakehouse.storage.Storage;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;

/// Writes the live rows of some files of one partition as one file, and reads it back to compare.
record Rewriter(TableState table, Storage home, TempFolder temp) {
  /// Of rows in any order.
  private record Fingerprint(long rows, String hashes) {}

  /// Gives no file if every row was deleted. No table names the file yet.
  List<DataFile> rewrite(List<FileScanTask> group) throws IOException, InterruptedException {
    Sql rows = Rewrites.rows(table, group);
    try (RemoteFile.Held _ = RemoteFile.hold(rows.remoteFiles());
        Workbench bench = new Workbench(temp.path())) {
      Fingerprint before = fingerprint(rows);
      if (before.rows == 0) {
        return List.of();
      }
      DataFileWriter writer =
          new DataFileWriter(bench, Rewrites.schema(table), PartitionSpec.unpartitioned());
      writer.accept(rows, before.rows);
      List<DataFileWriter.Written> files = writer.files();
      Sql readBack =
          Sql.of(
              "FROM read_parquet([%s], hive_partitioning = false)",
              Sql.list(
                  files,
                  file -> Sql.literal(file.path().toString().replaceAll("[*?\\[]", "[$0]"))));
      if (!fingerprint(readBack).equals(before)) {
        throw new LeftAlone("its rows did not read back alike from a new file");
      }
      return files.stream().map(file -> store(file, group.getFirst())).toList();
    }
  }

  private DataFile store(DataFileWriter.Written file, FileScanTask sibling) {
    String location = home.location() + "/data/" + file.path().getFileName();
    home.put(file.path(), location);
    return DataFiles.builder(sibling.spec())
        .withPartition(sibling.file().partition())
        .withPath(location)
        .withFormat(FileFormat.PARQUET)
        .withFileSizeInBytes(file.bytes())
        .withMetrics(file.metrics())
        .build();
  }

  private Fingerprint fingerprint(Sql rows) throws IOException {
    Sql query = Sql.of("SELECT count(*), coalesce(sum(hash(*COLUMNS(*))), 0) FROM (%s)", rows);
    try (Connection duck =
            DuckDb.open(Map.of("temp_directory", temp.path().resolve("spill").toString()));
        Statement statement = duck.createStatement();
        ResultSet result = statement.executeQuery(query.text())) {
      result.next();
      return new Fingerprint(result.getLong(1), result.getString(2));
    } catch (SQLException e) {
      throw new IOException(String.valueOf(e.getMessage()).lines().findFirst().orElse(""), e);
    }
  }
}
