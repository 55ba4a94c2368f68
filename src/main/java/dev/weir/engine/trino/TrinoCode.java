package dev.weir.engine.trino;

import dev.weir.tool.Code;

/// Why Trino gave no answer.
public enum TrinoCode implements Code {
  TRINO_UNAVAILABLE,
  /// Trino could not give exactly what DuckDB gives.
  UNSUPPORTED_ON_TRINO
}
