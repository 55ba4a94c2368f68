package dev.weir.semantic;

import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.Namespace;
import dev.weir.semantic.ossie.OssieReader;
import dev.weir.store.Store;
import dev.weir.tool.Json;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/// Published models as they were written, for clients other than agents.
public final class ModelDocuments {
  public record Document(String specVersion, JsonNode model, long entityVersion) {}

  private final ModelStore store;

  public ModelDocuments(Store store) {
    this.store = new ModelStore(store);
  }

  /// Empty unless there is such a model, and the database's caller may read its definition.
  public Optional<Document> read(Database database, Namespace namespace, String name) {
    ModelId id = new ModelId(database.id(), namespace, name);
    return store
        .read(id)
        .filter(_ -> database.reach().includes(id.asShared()))
        .map(
            stored -> {
              JsonNode document = Json.MAPPER.readTree(stored.document());
              return new Document(
                  document.path("version").asString(),
                  OssieReader.models(document).getFirst(),
                  stored.version().entityVersion());
            });
  }
}
