package dev.weir.lakehouse.load;

import java.nio.file.Path;

/// What a file holds, going by the ending of its name.
enum Format {
  DELIMITED,
  JSON,
  PARQUET,
  WORKBOOK,
  SQLITE,
  /// Data that Weir cannot read.
  FOREIGN,
  /// Read as delimited text if a person names the file, and passed over in a folder.
  UNKNOWN;

  static Format of(Path file) {
    return switch (new InputBytes(file).ending()) {
      case "csv", "tsv", "tab", "psv" -> DELIMITED;
      case "json", "jsonl", "ndjson" -> JSON;
      case "parquet", "pq" -> PARQUET;
      case "xlsx", "xlsm" -> WORKBOOK;
      case "sqlite", "sqlite3", "db" -> SQLITE;
      case "xls", "xlsb", "ods", "numbers", "zip", "bz2", "xz", "zst", "orc", "avro" -> FOREIGN;
      default -> UNKNOWN;
    };
  }
}
