package dev.weir.datasets.models;

import dev.weir.tool.Code;

/// Why a model gave no rows, when the request was sound.
enum ModelCode implements Code {
  MODEL_FAILED
}
