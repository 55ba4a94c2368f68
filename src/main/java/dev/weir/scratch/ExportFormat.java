package dev.weir.scratch;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/// The kinds of file that a scratch table can become.
enum ExportFormat {
  CSV("text/csv; charset=utf-8"),
  PARQUET("application/vnd.apache.parquet"),
  JSONL("application/jsonl");

  private final String mediaType;

  ExportFormat(String mediaType) {
    this.mediaType = mediaType;
  }

  String mediaType() {
    return mediaType;
  }

  @JsonValue
  String extension() {
    return name().toLowerCase(Locale.ROOT);
  }
}
