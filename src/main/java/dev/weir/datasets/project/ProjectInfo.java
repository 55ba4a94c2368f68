package dev.weir.datasets.project;

/// What a project says of itself.
///
/// @param elevatedLevel who may set configurables, query models and build
public record ProjectInfo(
    String name,
    int majorVersion,
    String label,
    String description,
    boolean requiresSignIn,
    Level elevatedLevel) {
  /// The name as URLs spell it.
  public String slug() {
    return name.replace('_', '-');
  }
}
