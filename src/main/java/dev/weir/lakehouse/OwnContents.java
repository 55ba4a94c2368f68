package dev.weir.lakehouse;

import dev.weir.lakehouse.Catalog.Kind;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;

/// A database whose catalog is the control database.
record OwnContents(Lakehouse lakehouse, DatabaseRow row) implements Contents {
  @Override
  public Optional<LakeTable> table(TableName name) {
    return catalog(catalog -> catalog.metadataLocation(Kind.TABLE, name))
        .map(location -> lakehouse.tables().get(lakehouse.storage(row), name, location));
  }

  @Override
  public Optional<ViewMetadata> view(TableName name) {
    return catalog(catalog -> catalog.metadataLocation(Kind.VIEW, name))
        .map(location -> ViewMetadataParser.read(lakehouse.storage(row).io(), location));
  }

  @Override
  public List<TableName> list(Kind kind, Namespace namespace) {
    return catalog(catalog -> catalog.list(kind, namespace));
  }

  @Override
  public List<List<String>> namespaces() {
    return catalog(Catalog::namespaces);
  }

  @Override
  public Path folder() {
    return lakehouse.storage(row).folder();
  }

  private <T> T catalog(Function<Catalog, T> question) {
    return lakehouse.store().read(control -> question.apply(new Catalog(control, row.id())));
  }
}
