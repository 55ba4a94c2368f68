package dev.weir.scratch;

import dev.weir.tool.Code;

/// Why SQL over scratch tables was refused.
enum ScratchCode implements Code {
  UNKNOWN_TABLE,
  EXPIRED,
  QUOTA_EXCEEDED,
  FORBIDDEN_SQL,
  SQL_ERROR
}
