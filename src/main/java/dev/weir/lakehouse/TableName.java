package dev.weir.lakehouse;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import dev.weir.access.share.SharedObject;
import dev.weir.tool.Refusal;

/// The name of a table or view within its database.
public record TableName(Namespace namespace, String name) {
  public TableName {
    Namespace.checkName("table or view name", name);
  }

  /// From `NS.TABLE`, as typed on the command line.
  public static TableName parse(String dotted) {
    int dot = dotted.lastIndexOf('.');
    if (dot < 0) {
      throw Refusal.of(INVALID_ARGUMENT, "The table '%s' has no namespace.", dotted)
          .next("Write NAMESPACE.TABLE, such as main.%s.", dotted);
    }
    return new TableName(Namespace.parse(dotted.substring(0, dot)), dotted.substring(dot + 1));
  }

  public SharedObject asSharedTable() {
    return asShared(Catalog.Kind.TABLE);
  }

  SharedObject asShared(Catalog.Kind kind) {
    return new SharedObject(
        kind == Catalog.Kind.TABLE ? SharedObject.Kind.TABLE : SharedObject.Kind.VIEW,
        namespace.levels(),
        name);
  }

  public String dotted() {
    return namespace.dotted() + "." + name;
  }
}
