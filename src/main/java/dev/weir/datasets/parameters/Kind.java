package dev.weir.datasets.parameters;

/// The seven types of parameter.
public enum Kind {
  SINGLE_SELECT("SingleSelectParameter"),
  MULTI_SELECT("MultiSelectParameter"),
  DATE("DateParameter"),
  DATE_RANGE("DateRangeParameter"),
  NUMBER("NumberParameter"),
  NUMBER_RANGE("NumberRangeParameter"),
  TEXT("TextParameter");

  private final String type;

  Kind(String type) {
    this.type = type;
  }

  /// As `squirrels.yml` spells it.
  String type() {
    return type;
  }

  boolean isSelect() {
    return this == SINGLE_SELECT || this == MULTI_SELECT;
  }
}
