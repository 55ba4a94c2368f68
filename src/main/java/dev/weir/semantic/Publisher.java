package dev.weir.semantic;

import dev.weir.engine.Engine;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.LakeTable;
import dev.weir.lakehouse.Namespace;
import dev.weir.semantic.expression.SemanticCode;
import dev.weir.semantic.model.Model;
import dev.weir.semantic.model.Tables;
import dev.weir.semantic.ossie.Findings;
import dev.weir.semantic.ossie.Ossie;
import dev.weir.semantic.ossie.Ossie.Dataset;
import dev.weir.semantic.ossie.Ossie.Field;
import dev.weir.semantic.ossie.OssieReader;
import dev.weir.semantic.ossie.OssieRules;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Types.NestedField;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Checks a model against the rules and its tables, and stores it if nothing is wrong. No
/// expression is run.
public final class Publisher {
  static final String SPEC_VERSION = "0.2.0";

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_-]{1,256}");
  private static final int LARGEST_DOCUMENT = 1 << 20;

  public record Published(
      String action,
      String name,
      Namespace namespace,
      String entityVersion,
      List<String> warnings) {}

  private final ModelStore store;
  private final Engine engine;

  Publisher(ModelStore store, Engine engine) {
    this.store = store;
    this.engine = engine;
  }

  /// Publishes under the model's own name, in place of whatever version is there.
  public Published publish(Database database, Namespace namespace, JsonNode document)
      throws IOException, InterruptedException {
    JsonNode model = OssieReader.models(document).getFirst();
    if (!model.isObject() || model.path("name").asString("").isBlank()) {
      throw Refusal.of(SemanticCode.INVALID_MODEL, "The file holds no model with a name.")
          .next(
              "It needs 'semantic_model:', and under that a model with name, description,"
                  + " ai_context, datasets and metrics.");
    }
    String name = model.path("name").asString().strip();
    return publish(
        database,
        namespace,
        name,
        document,
        store
            .version(new ModelId(database.id(), namespace, name))
            .map(ModelStore.Version::entityVersion));
  }

  Published publish(
      Database database,
      Namespace namespace,
      String name,
      JsonNode given,
      Optional<Long> seenVersion)
      throws IOException, InterruptedException {
    requireName(name);
    requireSize(given);
    database.requireNamespace(namespace);
    List<JsonNode> models = OssieReader.models(given.deepCopy());
    Findings findings = check(models.getFirst(), database, namespace);
    if (models.size() > 1) {
      findings.warn("The document has %d models, and only the first counts.", models.size());
    }
    if (!findings.errors().isEmpty()) {
      throw Refusal.of(
          SemanticCode.INVALID_MODEL,
          "The model was not published. Mend these and publish it again:\n- %s",
          String.join("\n- ", findings.errors()));
    }
    ObjectNode document = Json.object().put("version", SPEC_VERSION);
    document.putArray("semantic_model").addAll(models);
    long version =
        store.save(new ModelId(database.id(), namespace, name), document.toString(), seenVersion);
    return new Published(
        seenVersion.isEmpty() ? "created" : "updated",
        name,
        namespace,
        Long.toString(version),
        findings.warnings());
  }

  static void requireName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw Refusal.of(CommonCode.INVALID_ARGUMENT, "'%.300s' cannot be the name of a model.", name)
          .next("Use 1 to 256 letters, digits, '_' or '-'.");
    }
  }

  static void requireSize(JsonNode document) {
    if (Json.MAPPER.writeValueAsBytes(document).length > LARGEST_DOCUMENT) {
      throw Refusal.of(CommonCode.TOO_LARGE, "The model is larger than 1 MB.")
          .next("Split it into several.");
    }
  }

  /// Also fills in the descriptions that `json` borrows from its tables.
  Findings check(JsonNode json, Database database, Namespace namespace)
      throws IOException, InterruptedException {
    Findings findings = new Findings();
    Ossie written = OssieReader.read(json, findings);
    if (OssieRules.isWithinLimits(written)) {
      Tables tables = new Tables(Model.compile(written, engine), database, namespace);
      borrowDescriptions(json, tables);
      TableRules.check(tables, findings);
    }
    OssieRules.check(OssieReader.read(json, findings), findings);
    return findings;
  }

  /// An empty description takes the table's comment, or the doc of the column that a field merely
  /// names.
  private static void borrowDescriptions(JsonNode json, Tables tables) {
    List<Dataset> datasets = tables.model().document().datasets();
    for (int index = 0; index < datasets.size(); index++) {
      Dataset dataset = datasets.get(index);
      JsonNode node = json.path("datasets").path(index);
      Optional<LakeTable> table = TableRules.attempt(() -> tables.table(dataset), _ -> {});
      describe(node, dataset.description(), table.flatMap(LakeTable::comment));
      for (int position = 0; table.isPresent() && position < dataset.fields().size(); position++) {
        Field field = dataset.fields().get(position);
        Optional<NestedField> column =
            TableRules.attempt(() -> tables.bareColumn(dataset, field), _ -> {})
                .flatMap(found -> found);
        describe(
            node.path("fields").path(position), field.description(), column.map(NestedField::doc));
      }
    }
  }

  private static void describe(JsonNode node, String own, Optional<String> borrowed) {
    if (own.isEmpty()
        && borrowed.isPresent()
        && node instanceof ObjectNode object
        && !object.path("description").isContainer()) {
      object.put("description", borrowed.get());
    }
  }
}
