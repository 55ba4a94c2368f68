package dev.weir.semantic;

import static dev.weir.tool.Toolset.SEMANTIC;

import dev.weir.access.Role;
import dev.weir.engine.Engine;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.Lakehouse;
import dev.weir.lakehouse.Namespace;
import dev.weir.lakehouse.PublishedModels;
import dev.weir.scratch.Scratch;
import dev.weir.semantic.duckdb.DuckDbRunner;
import dev.weir.store.Store;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Doc;
import dev.weir.tool.Effect;
import dev.weir.tool.Refusal;
import dev.weir.tool.Tool;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/// The tools over semantic models.
public final class SemanticTools {
  static final String DATABASE = "An id from list_databases.";
  static final String NAMESPACE = "Levels, as [\"sales\"].";
  static final String MODEL = "Its name.";

  static final String SHARE = "If a refusal asks.";

  record ListRequest(@Doc(DATABASE) String database, @Doc(NAMESPACE) List<String> namespace) {}

  record Listing(String database, Namespace namespace, List<Listed> semanticModels) {}

  record Listed(String name, Namespace namespace) {}

  record PublishRequest(
      @Doc(DATABASE) String database,
      @Doc(NAMESPACE) List<String> namespace,
      @Doc(MODEL) String name,
      @Doc("An Apache Ossie model or document, as JSON.") ObjectNode model,
      @Doc("To replace a model: its current entityVersion.") Optional<Long> entityVersion) {}

  record DeleteRequest(
      @Doc(DATABASE) String database,
      @Doc(NAMESPACE) List<String> namespace,
      @Doc(MODEL) String name,
      @Doc("The same name again, exactly.") String confirmName) {}

  record Deleted(boolean deleted, String name, Namespace namespace) {}

  private final Lakehouse lakehouse;
  private final ModelStore store;
  private final Models models;
  private final Publisher publisher;
  private final Questions questions;
  private final PublishedModels published;
  private final Authoring authoring;

  public SemanticTools(
      Lakehouse lakehouse,
      Store control,
      Engine engine,
      DuckDbRunner runner,
      Scratch scratch,
      InstantSource clock) {
    this.lakehouse = lakehouse;
    store = new ModelStore(control);
    models = new Models(lakehouse, store, engine);
    publisher = new Publisher(store, engine);

    questions = new Questions(models, engine, runner, scratch, clock);
    published = new SharedModels(models, store, questions);
    authoring = new Authoring(lakehouse, engine, store, models, publisher, questions);
  }

  public Authoring authoring() {
    return authoring;
  }

  public PublishedModels published() {
    return published;
  }

  public Publisher publisher() {
    return publisher;
  }

  public List<Tool> tools() {
    return List.of(
        Tool.named("list_semantic_models", SEMANTIC)
            .describedAs("Lists a namespace's semantic models, which define the agreed metrics.")
            .thatOnly(Effect.READS)
            .handling(ListRequest.class, this::list),
        Tool.named("describe_semantic_model", SEMANTIC)
            .describedAs(
                """
                Gives a model's instructions, metrics, datasets and relationships. Read it before you query.
                `queryable` says which dimensions suit each metric's dataset, and where `via` is needed.\
                """)
            .thatOnly(Effect.READS)
            .handling(
                Describer.Request.class,
                (call, request) ->
                    new Describer(
                            models.open(
                                call.caller(),
                                request.database(),
                                request.namespace(),
                                request.model(),
                                request.share()),
                            request)
                        .describe()),
        Tool.named(Questions.VALUES_TOOL, SEMANTIC)
            .describedAs(
                "Lists a dimension's exact spellings, with row counts. Call it before you filter on"
                    + " text.")
            .thatOnly(Effect.READS)
            .handling(Questions.ValuesRequest.class, questions::values),
        Tool.named(Questions.QUERY_TOOL, SEMANTIC)
            .describedAs(
                """
                Gives governed metrics by dimensions. Weir writes the joins, and refuses rather than count a row twice.
                Metrics of different datasets can be asked together, by shared dimensions.
                Use `calculations` rather than your own arithmetic.
                Never add up or average a column that is not `additive`: ask again at the level you need. Report units and dataAsOf.\
                """)
            .thatOnly(Effect.READS)
            .handling(Questions.QueryRequest.class, questions::query),
        Tool.named("publish_semantic_model", SEMANTIC)
            .describedAs(
                """
                Creates or replaces an Apache Ossie model, and gives all errors or warnings at once.
                It needs name, description, ai_context.instructions, datasets (name, source as lakehouse.NAMESPACE.TABLE, primary_key, fields with name, expression and dimension: {}),
                relationships (name, from, to, from_columns, to_columns) and metrics (name, expression such as SUM(DATASET.field), description ending in 'Unit: …').\
                """)
            .thatOnly(Effect.UPDATES)
            .handling(PublishRequest.class, this::publish),
        Tool.named("delete_semantic_model", SEMANTIC)
            .describedAs("Deletes a semantic model for good. Its tables stay.")
            .thatOnly(Effect.DELETES)
            .handling(DeleteRequest.class, this::delete));
  }

  private Listing list(Call call, ListRequest request) {
    Database database = lakehouse.open(call.caller(), request.database(), Role.READER);
    Namespace namespace = new Namespace(request.namespace());
    database.requireNamespace(namespace);
    return new Listing(
        database.id(),
        namespace,
        store.names(database.id(), namespace).stream()
            .filter(
                name ->
                    database.reach().shows(new ModelId(database.id(), namespace, name).asShared()))
            .map(name -> new Listed(name, namespace))
            .toList());
  }

  private Publisher.Published publish(Call call, PublishRequest request)
      throws IOException, InterruptedException {
    Database database = lakehouse.open(call.caller(), request.database(), Role.WRITER);
    return publisher.publish(
        database,
        new Namespace(request.namespace()),
        request.name(),
        request.model(),
        request.entityVersion());
  }

  private Deleted delete(Call call, DeleteRequest request) {
    Database database = lakehouse.open(call.caller(), request.database(), Role.WRITER);
    ModelId id = new ModelId(database.id(), new Namespace(request.namespace()), request.name());
    if (!request.confirmName().equals(request.name())) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT,
          "Nothing was deleted: confirm_name needs the model's exact name.");
    }
    if (!store.delete(id)) {
      throw models.missing(database, id);
    }
    return new Deleted(true, id.name(), id.namespace());
  }
}
