package dev.weir.datasets.polars;

import dev.weir.tool.Code;

/// Why a caller's SQL was refused.
public enum SqlQueryCode implements Code {
  INVALID_SQL_QUERY
}
