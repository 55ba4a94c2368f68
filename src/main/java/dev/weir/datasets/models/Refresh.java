package dev.weir.datasets.models;

/// Whether a build may go on from the rows that incremental sources already have.
public enum Refresh {
  INCREMENTAL,
  FULL
}
