package dev.weir.datasets.project;

/// Names of datasets, parameters and configurables, in which `-` means `_`.
public final class Names {
  private Names() {}

  public static String normal(String name) {
    return name.replace('-', '_');
  }
}
