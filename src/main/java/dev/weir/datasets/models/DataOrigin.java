package dev.weir.datasets.models;

/// Where a parameter's data source reads.
public enum DataOrigin {
  CONNECTION,
  SEEDS,
  VDL
}
