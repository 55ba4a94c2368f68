package dev.weir.datasets.models;

/// A column as a model declares it. What is unset is empty, but a category is then `misc`.
public record ColumnInfo(
    String name, String type, String description, String category, String condition) {
  static final String NO_CATEGORY = "misc";

  ColumnInfo inheriting(ColumnInfo from) {
    return new ColumnInfo(
        name,
        type.isEmpty() ? from.type : type,
        description.isEmpty() ? from.description : description,
        category.equals(NO_CATEGORY) ? from.category : category,
        condition.isEmpty() ? from.condition : condition);
  }
}
