package dev.weir.semantic.expression;

import dev.weir.tool.Code;

/// Why a semantic question or model was refused.
public enum SemanticCode implements Code {
  UNKNOWN_METRIC,
  UNKNOWN_FIELD,
  AMBIGUOUS_JOIN,
  FAN_OUT,
  NO_PATH,
  METRIC_UNANCHORED,
  DUPLICATE_KEY,
  INVALID_GRAIN,
  INVALID_ORDER,
  INVALID_REQUEST,
  UNSAFE_EXPRESSION,
  INVALID_MODEL,
  TABLE_NOT_READABLE
}
