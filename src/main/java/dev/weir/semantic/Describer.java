package dev.weir.semantic;

import dev.weir.semantic.model.JoinGraph;
import dev.weir.semantic.model.Model;
import dev.weir.semantic.ossie.AiContext;
import dev.weir.semantic.ossie.Ossie;
import dev.weir.semantic.ossie.Ossie.Dataset;
import dev.weir.semantic.ossie.Ossie.Field;
import dev.weir.semantic.ossie.Ossie.Metric;
import dev.weir.semantic.ossie.Ossie.Relationship;
import dev.weir.tool.Default;
import dev.weir.tool.Doc;
import dev.weir.tool.Range;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Tells an agent what a model has, and which questions it can answer.
final class Describer {
  private static final Pattern SENTENCE_END = Pattern.compile("[.!?] ");
  private static final int FIELD_SUMMARY = 120;
  private static final int METRIC_SUMMARY = 160;

  enum Detail {
    SUMMARY,
    FULL
  }

  record Request(
      @Doc(SemanticTools.DATABASE) String database,
      @Doc(SemanticTools.NAMESPACE) List<String> namespace,
      @Doc(SemanticTools.MODEL) String model,
      @Doc("full adds whole descriptions, synonyms and expressions.") @Default("summary")
          Detail detail,
      @Doc("Keep fields and metrics that mention this.") @Range(min = 1, max = 100)
          Optional<String> search,
      @Doc("Keep this dataset, its metrics and their dimensions.") Optional<String> dataset,
      @Doc("Add the Ossie document, to edit and republish.") @Default("false")
          boolean includeDefinition,
      @Doc("Of a summary over 40 KB.") @Default("1") @Range(min = 1, max = 100_000) int page,
      @Doc(SemanticTools.SHARE) Optional<String> share) {}

  private final Models.Opened opened;
  private final Model model;
  private final Request request;
  private final boolean isFull;

  Describer(Models.Opened opened, Request request) {
    this.opened = opened;
    this.model = opened.model();
    this.request = request;
    this.isFull = request.detail() == Detail.FULL;
  }

  Description describe() {
    if (request.includeDefinition() && opened.terms().isPresent()) {
      throw opened.terms().get().withheld("its definition");
    }
    boolean isWantedWhole = (isFull || request.includeDefinition()) && request.page() == 1;
    return isWantedWhole ? whole() : DescriptionPages.page(whole(), request.page());
  }

  private Description whole() {
    Ossie document = model.offered();
    List<Dataset> datasets =
        request
            .dataset()
            .map(name -> List.of(document.dataset(model.dataset(name).name()).orElseThrow()))
            .orElse(document.datasets());
    List<Metric> metrics =
        document.metrics().stream()
            .filter(
                metric ->
                    request.dataset().isEmpty() || homes(metric).contains(datasets.getFirst()))
            .filter(metric -> isSought(metric.name(), metric.description(), metric.context()))
            .toList();
    List<Description.DatasetPart> parts = datasets.stream().map(this::dataset).toList();
    Description.Matched matched =
        new Description.Matched(
            new Description.Count(
                parts.stream().mapToLong(part -> part.fields().size()).sum(),
                document.datasets().stream().mapToLong(dataset -> dataset.fields().size()).sum()),
            new Description.Count(metrics.size(), document.metrics().size()));
    return new Description(
        opened.id().name(),
        opened.id().namespace(),
        Publisher.SPEC_VERSION,
        Long.toString(opened.stored().version().entityVersion()),
        List.of(
            new Description.ModelPart(
                document.name(),
                document.description(),
                Stream.concat(
                        document.context().notes().stream(),
                        opened
                            .terms()
                            .flatMap(Terms::notice)
                            .map(text -> new AiContext.Note("Share", text))
                            .stream())
                    .toList(),
                document.extras().zone().map(ZoneId::getId),
                document.extras().questions(),
                parts,
                document.relationships(),
                metrics.stream().map(this::metric).toList())),
        queryable(metrics, datasets),
        request.search().isPresent() || request.dataset().isPresent() ? matched : null,
        null,
        request.includeDefinition() ? opened.stored().document() : null);
  }

  private Description.DatasetPart dataset(Dataset dataset) {
    Set<String> dimensions =
        dataset.dimensions().stream().map(Field::name).collect(Collectors.toSet());
    List<Description.FieldPart> fields =
        dataset.fields().stream()
            .filter(this::isSought)
            .map(field -> field(field, dimensions.contains(field.name())))
            .toList();
    return new Description.DatasetPart(
        dataset.name(),
        dataset.description(),
        dataset.source(),
        dataset.table(opened.id().namespace()),
        dataset.primaryKey(),
        fields);
  }

  private Description.FieldPart field(Field field, boolean isDimension) {
    boolean isTime = isDimension && field.isTime();
    return isFull
        ? new Description.FieldInFull(
            field.name(),
            field.label(),
            field.description(),
            field.datatype(),
            isDimension,
            isTime,
            field.context().synonyms(),
            field.context().examples(),
            field.formula().variants())
        : new Description.FieldSummary(
            field.name(),
            field.datatype(),
            isDimension,
            isTime,
            summary(field.description(), FIELD_SUMMARY));
  }

  private Description.MetricPart metric(Metric metric) {
    return isFull
        ? new Description.MetricInFull(
            metric.name(),
            metric.description(),
            metric.datatype(),
            metric.context().synonyms(),
            metric.context().examples(),
            metric.formula().variants())
        : new Description.MetricSummary(
            metric.name(),
            Questions.onlyHome(homes(metric)),
            metric.unit(),
            metric.formula().text(),
            metric.context().synonyms(),
            summary(metric.description(), METRIC_SUMMARY));
  }

  private Description.Queryable queryable(List<Metric> metrics, List<Dataset> datasets) {
    Map<String, Optional<String>> homes = new LinkedHashMap<>();
    List<String> problems = new ArrayList<>();
    for (Metric metric : metrics) {
      problem(metric)
          .ifPresentOrElse(
              problems::add, () -> homes.put(metric.name(), Questions.onlyHome(homes(metric))));
    }
    Set<String> used =
        model.document().metrics().stream()
            .flatMap(metric -> homes(metric).stream())
            .map(Dataset::name)
            .collect(Collectors.toSet());
    Map<String, List<Description.Reach>> dimensions = new LinkedHashMap<>();
    for (Dataset home : datasets) {
      if (datasets.size() == 1 || used.contains(home.name())) {
        Stream<Dataset> ownFirst =
            Stream.concat(
                Stream.of(home),
                model.offered().datasets().stream()
                    .filter(other -> !other.name().equals(home.name())));
        dimensions.put(home.name(), ownFirst.flatMap(target -> reaches(home, target)).toList());
      }
    }
    return new Description.Queryable(homes, dimensions, problems);
  }

  private Optional<String> problem(Metric metric) {
    return homes(metric).stream().allMatch(home -> opened.rowFilters().reach(model, home))
        ? TableRules.problem(opened.tables(), metric)
        : Optional.of(
            "Metric '%s' is refused: a row filter of your share cannot reach it."
                .formatted(metric.name()));
  }

  private Stream<Description.Reach> reaches(Dataset home, Dataset target) {
    List<List<Relationship>> paths = model.joins().shortest(home.name(), target.name(), Set.of());
    return target.dimensions().stream()
        .filter(field -> !paths.isEmpty() && isSought(field))
        .map(
            field -> {
              String name = target.name() + "." + field.name();
              if (paths.size() > 1) {
                return new Description.Ambiguous(
                    name, paths.stream().map(JoinGraph::names).toList(), true);
              }
              return paths.getFirst().isEmpty() && !isFull
                  ? new Description.OwnField(name)
                  : new Description.ByPath(name, JoinGraph.names(paths.getFirst()));
            });
  }

  private List<Dataset> homes(Metric metric) {
    List<Dataset> all = model.document().datasets();
    return all.size() == 1
        ? all
        : TableRules.attempt(() -> List.copyOf(model.homes(metric)), _ -> {}).orElse(List.of());
  }

  private boolean isSought(Field field) {
    return isSought(field.name(), field.description(), field.context());
  }

  private boolean isSought(String name, String description, AiContext context) {
    String sought = request.search().orElse("").toLowerCase(Locale.ROOT);
    return Stream.concat(Stream.of(name, description), context.synonyms().stream())
        .anyMatch(text -> text.toLowerCase(Locale.ROOT).contains(sought));
  }

  /// The first sentence, cut at a word if it is too long.
  static String summary(String description, int longest) {
    String text = description.strip().replaceAll("\\s+", " ");
    Matcher end = SENTENCE_END.matcher(text);
    String sentence = end.find() ? text.substring(0, end.start() + 1) : text;
    if (sentence.codePointCount(0, sentence.length()) <= longest) {
      return sentence;
    }
    int limit = sentence.offsetByCodePoints(0, longest);
    int space = sentence.lastIndexOf(' ', limit);
    return sentence.substring(0, space > 0 ? space : limit) + " …";
  }
}
