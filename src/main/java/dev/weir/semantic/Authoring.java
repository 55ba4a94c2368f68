package dev.weir.semantic;

import static dev.weir.tool.Toolset.SEMANTIC;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.access.Role;
import dev.weir.engine.Engine;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.Lakehouse;
import dev.weir.lakehouse.Namespace;
import dev.weir.semantic.check.ModelCheck;
import dev.weir.semantic.check.Report;
import dev.weir.semantic.draft.Draft;
import dev.weir.semantic.draft.Drafter;
import dev.weir.semantic.model.Model;
import dev.weir.semantic.model.Tables;
import dev.weir.semantic.ossie.Findings;
import dev.weir.semantic.ossie.Ossie;
import dev.weir.semantic.ossie.OssieReader;
import dev.weir.semantic.ossie.OssieRules;
import dev.weir.table.Value;
import dev.weir.tool.Audience;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Default;
import dev.weir.tool.Doc;
import dev.weir.tool.Effect;
import dev.weir.tool.Json;
import dev.weir.tool.Range;
import dev.weir.tool.Refusal;
import dev.weir.tool.RequestType;
import dev.weir.tool.Tool;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Drafts and checks models, for the tools and for the command line. Both read whole tables, and
/// both need the writer role.
public final class Authoring {
  record DraftRequest(
      @Doc(SemanticTools.DATABASE) String database,
      @Doc(SemanticTools.NAMESPACE) List<String> namespace,
      @Doc("The tables to use; by default all of the namespace.")
          @Default("[]")
          @Range(max = OssieRules.MOST_DATASETS)
          List<String> tables,
      @Doc("The model's name; by default the namespace's.") Optional<String> name) {}

  record CheckRequest(
      @Doc(SemanticTools.DATABASE) String database,
      @Doc(SemanticTools.NAMESPACE) List<String> namespace,
      @Doc("A published model's name. Give this or model.") Optional<String> name,
      @Doc("A model that need not be published, as publish_semantic_model takes it.")
          Optional<ObjectNode> model) {}

  private final Lakehouse lakehouse;
  private final Engine engine;
  private final ModelStore store;
  private final Models models;
  private final Publisher publisher;
  private final Questions questions;

  Authoring(
      Lakehouse lakehouse,
      Engine engine,
      ModelStore store,
      Models models,
      Publisher publisher,
      Questions questions) {
    this.lakehouse = lakehouse;
    this.engine = engine;
    this.store = store;
    this.models = models;
    this.publisher = publisher;
    this.questions = questions;
  }

  public List<Tool> tools() {
    return List.of(
        Tool.named("draft_semantic_model", SEMANTIC)
            .describedAs(
                """
                Profiles a namespace's tables and gives a starter model: dimensions, plain metrics, and keys and relationships that were tested on every row. It stores nothing.
                Each 'Guess:' in it, and each of the notes, is something to ask the data's owner. Then call check_semantic_model and publish_semantic_model.\
                """)
            .thatOnly(Effect.READS)
            .handling(
                DraftRequest.class,
                (call, request) ->
                    draft(
                        call,
                        request.database(),
                        new Namespace(request.namespace()),
                        request.tables(),
                        request.name()))
            .listedTo(Audience.WRITERS),
        Tool.named("check_semantic_model", SEMANTIC)
            .describedAs(
                """
                Runs every field, key, relationship, metric and saved question of a model, published or not, on the real data. It stores nothing.
                Gives failures (such as duplicate keys), warnings (such as orphans) and each metric's total. Publish only a model that has passed.\
                """)
            .thatOnly(Effect.READS)
            .handling(CheckRequest.class, this::check)
            .listedTo(Audience.WRITERS));
  }

  /// Of all tables in the namespace, if `tables` is empty.
  public Draft draft(
      Call call, String databaseId, Namespace namespace, List<String> tables, Optional<String> name)
      throws IOException, InterruptedException {
    Database database = open(call, databaseId);
    name.ifPresent(Publisher::requireName);
    Draft draft = new Drafter(engine).draft(call, database, namespace, tables, name);
    Publisher.requireSize(draft.model());
    // Access that was lost while the rows were read discards what they showed.
    open(call, databaseId);
    return draft;
  }

  /// The names of the models that are published in a namespace.
  public List<String> published(Database database, Namespace namespace) {
    return store.names(database.id(), namespace);
  }

  public Report checkPublished(Call call, String databaseId, Namespace namespace, String name)
      throws IOException, InterruptedException {
    Database database = open(call, databaseId);
    ModelId id = new ModelId(database.id(), namespace, name);
    ModelStore.Stored stored = store.read(id).orElseThrow(() -> models.missing(database, id));
    return check(call, databaseId, namespace, Json.MAPPER.readTree(stored.document()));
  }

  public Report check(Call call, String databaseId, Namespace namespace, JsonNode document)
      throws IOException, InterruptedException {
    Database database = open(call, databaseId);
    Publisher.requireSize(document);
    database.requireNamespace(namespace);
    JsonNode json = OssieReader.models(document.deepCopy()).getFirst();
    Findings findings = publisher.check(json, database, namespace);
    Ossie written = OssieReader.read(json, new Findings());
    if (!findings.errors().isEmpty()) {
      return ModelCheck.ofInvalid(written.name(), findings);
    }
    Tables tables = new Tables(Model.compile(written, engine), database, namespace);
    Report report =
        new ModelCheck(
                engine,
                call,
                database.sandbox(),
                questions.context(tables, Optional.empty(), Optional.empty()),
                asker(Call.by(call.caller()), database, tables))
            .run(json, findings);
    open(call, databaseId);
    return report;
  }

  private Report check(Call call, CheckRequest request) throws IOException, InterruptedException {
    Namespace namespace = new Namespace(request.namespace());
    if (request.model().isPresent()) {
      return check(call, request.database(), namespace, request.model().get());
    }
    String name =
        request
            .name()
            .orElseThrow(
                () ->
                    Refusal.of(CommonCode.INVALID_ARGUMENT, "Say which model to check.")
                        .next("Give the 'name' of a published one, or the 'model' itself."));
    return checkPublished(call, request.database(), namespace, name);
  }

  private ModelCheck.Asker asker(Call call, Database database, Tables tables) {
    return new ModelCheck.Asker() {
      @Override
      public List<List<Value>> ask(JsonNode arguments) throws IOException, InterruptedException {
        return questions.rehearse(call, database.sandbox(), tables, request(arguments));
      }

      @Override
      public List<List<Value>> totals(List<String> metrics)
          throws IOException, InterruptedException {
        Questions.QueryRequest request =
            new Questions.QueryRequest(
                "",
                List.of(),
                "",
                metrics,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                false,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
        return questions.rehearse(call, database.sandbox(), tables, request);
      }
    };
  }

  /// A saved question is always one of the model that it is saved in.
  private static Questions.QueryRequest request(JsonNode arguments) {
    ObjectNode whole = (ObjectNode) arguments.deepCopy();
    whole.put("database", "this").put("model", "this").putArray("namespace").add("this");
    return new RequestType<>(Questions.QueryRequest.class).decode(whole);
  }

  @CanIgnoreReturnValue
  private Database open(Call call, String databaseId) {
    return lakehouse.open(call.caller(), databaseId, Role.WRITER);
  }
}
