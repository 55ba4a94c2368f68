package dev.weir.engine;

import dev.weir.tool.Code;

/// Why the engine gave no answer.
public enum EngineCode implements Code {
  QUERY_FAILED,
  WORKER_LOST,
  OUT_OF_MEMORY,
  CPU_LIMIT
}
