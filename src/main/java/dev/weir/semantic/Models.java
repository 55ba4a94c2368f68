package dev.weir.semantic;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Suppliers;
import dev.weir.access.Role;
import dev.weir.access.share.SharedObject;
import dev.weir.engine.Engine;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.Lakehouse;
import dev.weir.lakehouse.Namespace;
import dev.weir.scratch.Grant;
import dev.weir.semantic.model.Model;
import dev.weir.semantic.model.Tables;
import dev.weir.semantic.ossie.Findings;
import dev.weir.semantic.ossie.Ossie;
import dev.weir.semantic.ossie.OssieReader;
import dev.weir.semantic.plan.Plan;
import dev.weir.semantic.plan.RowFilters;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Opens published models for callers. Rights and the current version are read on every call, and
/// only the compiling is remembered.
final class Models {
  /// In characters of the documents.
  private static final long MOST_REMEMBERED = 16 << 20;

  /// A model as one call sees it.
  record Opened(
      ModelId id,
      Database database,
      ModelStore.Stored stored,
      Tables tables,
      Optional<Terms> terms) {
    /// The right on which the rows of a plan rest.
    Grant grant(Plan plan) {
      if (terms.isPresent()) {
        return database.grant(id.asShared(), terms.get().share());
      }
      Stream<SharedObject> read =
          plan.sides()
              .flatMap(Plan.Side::sources)
              .map(source -> source.table().name().asSharedTable());
      return database.grant(Stream.concat(Stream.of(id.asShared()), read).toList());
    }

    RowFilters rowFilters() {
      return terms.map(Terms::rowFilters).orElse(RowFilters.NONE);
    }

    Model model() {
      return tables.model();
    }
  }

  private record Compiled(ModelStore.Stored stored, Model model) {}

  private final Lakehouse lakehouse;
  private final ModelStore store;
  private final Engine engine;
  private final Supplier<Cache<String, Compiled>> byRevision =
      Suppliers.memoize(
          () ->
              Caffeine.newBuilder()
                  .maximumWeight(MOST_REMEMBERED)
                  .weigher((String _, Compiled compiled) -> compiled.stored().document().length())
                  .build());

  Models(Lakehouse lakehouse, ModelStore store, Engine engine) {
    this.lakehouse = lakehouse;
    this.store = store;
    this.engine = engine;
  }

  /// `share` says by which, for a caller who holds several.
  Opened open(
      Caller caller, String databaseId, List<String> namespace, String name, Optional<String> share)
      throws IOException, InterruptedException {
    Database database = lakehouse.open(caller, databaseId, Role.READER);
    return open(database, new ModelId(database.id(), new Namespace(namespace), name), share);
  }

  Opened open(Database database, ModelId id, Optional<String> share)
      throws IOException, InterruptedException {
    if (!database.reach().shows(id.asShared())) {
      throw database.notShared();
    }
    Compiled compiled =
        byRevision
            .get()
            .getIfPresent(store.version(id).orElseThrow(() -> missing(database, id)).revision());
    if (compiled == null) {
      ModelStore.Stored stored = store.read(id).orElseThrow(() -> missing(database, id));
      Ossie document =
          OssieReader.read(
              OssieReader.models(Json.MAPPER.readTree(stored.document())).getFirst(),
              new Findings());
      compiled = new Compiled(stored, Model.compile(document, engine));
      byRevision.get().put(stored.version().revision(), compiled);
    }
    Optional<Terms> terms = Terms.of(database, id, compiled.model(), share);
    Tables tables =
        terms.isPresent()
            ? Tables.governed(terms.get().model(), database, id.namespace())
            : new Tables(compiled.model(), database, id.namespace());
    return new Opened(id, database, compiled.stored(), tables, terms);
  }

  Refusal missing(Database database, ModelId id) {
    database.requireNamespace(id.namespace());
    return Refusal.of(
            CommonCode.NOT_FOUND,
            "Namespace '%s' has no semantic model '%s'.",
            id.namespace().dotted(),
            id.name())
        .suggesting(Spelling.closest(id.name(), store.names(id.database(), id.namespace())))
        .next("Call list_semantic_models to see them.");
  }
}
