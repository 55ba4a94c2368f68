package dev.weir.semantic;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.weir.lakehouse.Namespace;
import dev.weir.lakehouse.TableName;
import dev.weir.semantic.ossie.AiContext.Note;
import dev.weir.semantic.ossie.Datatype;
import dev.weir.semantic.ossie.Extras;
import dev.weir.semantic.ossie.Formula;
import dev.weir.semantic.ossie.Ossie;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The answer of `describe_semantic_model`.
record Description(
    String name,
    Namespace namespace,
    String specVersion,
    String entityVersion,
    List<ModelPart> models,
    Queryable queryable,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Matched matched,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Page page,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String definition) {
  record ModelPart(
      String name,
      String description,
      List<Note> aiContext,
      @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<String> timeZone,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Extras.SavedQuestion> questions,
      List<DatasetPart> datasets,
      List<Ossie.Relationship> relationships,
      List<MetricPart> metrics) {}

  record DatasetPart(
      String name,
      String description,
      String source,
      TableName table,
      List<String> primaryKey,
      List<FieldPart> fields) {}

  sealed interface FieldPart {
    String name();
  }

  record FieldSummary(
      String name,
      Optional<Datatype> datatype,
      boolean dimension,
      boolean timeDimension,
      String summary)
      implements FieldPart {}

  record FieldInFull(
      String name,
      String label,
      String description,
      Optional<Datatype> datatype,
      boolean dimension,
      boolean timeDimension,
      List<String> synonyms,
      List<String> examples,
      List<Formula.Variant> expressions)
      implements FieldPart {}

  sealed interface MetricPart {
    String name();
  }

  record MetricSummary(
      String name,
      Optional<String> dataset,
      Optional<String> unit,
      String expression,
      List<String> synonyms,
      String summary)
      implements MetricPart {}

  record MetricInFull(
      String name,
      String description,
      Optional<Datatype> datatype,
      List<String> synonyms,
      List<String> examples,
      List<Formula.Variant> expressions)
      implements MetricPart {}

  /// Each metric's home, if it has just one, and what each home can be grouped by.
  record Queryable(
      Map<String, Optional<String>> metrics,
      Map<String, List<Reach>> dimensions,
      List<String> problems) {}

  sealed interface Reach {
    String field();
  }

  record OwnField(@JsonValue String field) implements Reach {}

  record ByPath(String field, List<String> path) implements Reach {}

  record Ambiguous(String field, List<List<String>> via, boolean ambiguous) implements Reach {}

  record Matched(Count fields, Count metrics) {}

  record Page(int number, int of, String next) {}

  record Count(long shown, long of) {}
}
