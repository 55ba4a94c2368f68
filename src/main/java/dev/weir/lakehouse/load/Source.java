package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static dev.weir.tool.CommonCode.NOT_FOUND;
import static dev.weir.tool.CommonCode.UNSUPPORTED;

import dev.weir.engine.Sql;
import dev.weir.tool.Progress;
import dev.weir.tool.Refusal;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.types.Types.NestedField;

/// A data file whose columns have been settled, and whose rows can be read by DuckDB.
public interface Source {
  /// Their ids mean nothing.
  List<NestedField> columns();

  /// Hands over all rows in file order, in batches of about one data file each. Refuses a value
  /// that does not fit its column.
  void read(Batches batches) throws IOException, InterruptedException;

  /// What was decided that a person may want to know. It is complete after [#read].
  List<String> notes();

  @FunctionalInterface
  interface Batches {
    /// `select` gives `rows` rows of the columns, and works only until this returns.
    void accept(Sql select, long rows) throws IOException, InterruptedException;
  }

  /// Goes by the ending of the name. Any ending but those of Parquet and JSON means delimited text.
  static Source open(Path file, Reading reading, Workbench bench, Progress progress)
      throws IOException, InterruptedException {
    if (!Files.isRegularFile(file)) {
      throw Refusal.of(
              NOT_FOUND,
              Files.exists(file) ? "%s is not a plain file." : "There is no file %s.",
              file)
          .next("Give the path of one CSV, TSV, Parquet or JSON file.");
    }
    InputBytes bytes = new InputBytes(file);
    try {
      return switch (bytes.ending()) {
        case "parquet", "pq" ->
            new ParquetSource(bytes.plainCopyIn(bench.folder()), reading, bench, progress);
        case "json", "jsonl", "ndjson" ->
            new TextSource(
                watcher -> new JsonRecords(bytes, watcher), reading, bench.folder(), progress);
        case "xlsx", "xls", "ods", "zip", "bz2", "xz", "zst", "orc", "avro" ->
            throw Refusal.of(UNSUPPORTED, "Weir does not load .%s files.", bytes.ending())
                .next("Save or unpack it as CSV, TSV, Parquet or JSON, which may be gzipped.");
        default ->
            new TextSource(
                DelimitedRecords.opener(bytes, reading), reading, bench.folder(), progress);
      };
    } catch (CharacterCodingException _) {
      throw Refusal.of(INVALID_ARGUMENT, "%s is not %s text.", file, reading.encoding())
          .next("Name its encoding, such as --encoding windows-1252 or --encoding utf-16.");
    } catch (java.util.zip.ZipException | EOFException _) {
      throw Refusal.of(INVALID_ARGUMENT, "%s is not gzip, or is cut short.", file)
          .next("Copy or compress it again.");
    }
  }
}
