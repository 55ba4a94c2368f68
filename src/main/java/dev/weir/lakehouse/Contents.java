package dev.weir.lakehouse;

import dev.weir.lakehouse.Catalog.Kind;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.view.ViewMetadata;

/// What a database holds, before Weir's shares narrow it: Weir's own tables, or an attached
/// catalog's.
sealed interface Contents permits OwnContents, AttachedContents {
  Optional<LakeTable> table(TableName name);

  Optional<ViewMetadata> view(TableName name);

  /// By name.
  List<TableName> list(Kind kind, Namespace namespace);

  /// The levels of each namespace. Those above them exist too, and may be left out.
  List<List<String>> namespaces();

  /// Enough of those to tell whether `namespace` exists, and else what may have been meant.
  default List<List<String>> namespacesLike(Namespace namespace) {
    return namespaces();
  }

  /// Enough of those to tell the children of `parent`.
  default List<List<String>> namespacesUnder(Namespace parent) {
    return namespaces();
  }

  /// The folder that holds all that workers read.
  Path folder();
}
