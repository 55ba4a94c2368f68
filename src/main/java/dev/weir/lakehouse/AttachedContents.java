package dev.weir.lakehouse;

import dev.weir.lakehouse.Catalog.Kind;
import dev.weir.lakehouse.attached.OutsideCatalog;
import dev.weir.tool.Refusal;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.view.ViewMetadata;

/// A database whose catalog is elsewhere. What Weir has no name for, such as a namespace with a dot
/// in a level, is left out.
record AttachedContents(OutsideCatalog catalog, TableCache tables) implements Contents {
  @Override
  public Optional<LakeTable> table(TableName name) {
    return catalog
        .table(identifier(name))
        .map(table -> tables.of(name, table.metadata(), table.files(), folder().toString()));
  }

  @Override
  public Optional<ViewMetadata> view(TableName name) {
    return catalog.view(identifier(name));
  }

  @Override
  public List<TableName> list(Kind kind, Namespace namespace) {
    List<String> names =
        switch (kind) {
          case TABLE -> catalog.tables(levels(namespace));
          case VIEW -> catalog.views(levels(namespace));
        };
    return names.stream()
        .sorted()
        .flatMap(name -> ifValid(() -> new TableName(namespace, name)))
        .toList();
  }

  @Override
  public List<List<String>> namespaces() {
    return descendants(Namespace.ROOT).toList();
  }

  private Stream<List<String>> descendants(Namespace parent) {
    return namespacesUnder(parent).stream()
        .flatMap(levels -> Stream.concat(Stream.of(levels), descendants(new Namespace(levels))));
  }

  @Override
  public List<List<String>> namespacesLike(Namespace namespace) {
    List<String> levels = namespace.levels();
    return catalog.has(levels(namespace))
        ? List.of(levels)
        : namespacesUnder(new Namespace(levels.subList(0, levels.size() - 1)));
  }

  @Override
  public List<List<String>> namespacesUnder(Namespace parent) {
    return catalog.children(levels(parent)).stream()
        .filter(levels -> levels.size() > parent.levels().size() && parent.contains(levels))
        .flatMap(levels -> ifValid(() -> new Namespace(levels).levels()))
        .toList();
  }

  @Override
  public Path folder() {
    return catalog.folder();
  }

  static TableIdentifier identifier(TableName name) {
    return TableIdentifier.of(levels(name.namespace()), name.name());
  }

  private static org.apache.iceberg.catalog.Namespace levels(Namespace namespace) {
    return org.apache.iceberg.catalog.Namespace.of(namespace.levels().toArray(String[]::new));
  }

  private static <T> Stream<T> ifValid(Supplier<T> name) {
    try {
      return Stream.of(name.get());
    } catch (Refusal _) {
      return Stream.empty();
    }
  }
}
