package dev.weir.semantic;

import dev.weir.access.share.SharedObject;
import dev.weir.lakehouse.Namespace;

/// Where a model is published.
record ModelId(String database, Namespace namespace, String name) {
  SharedObject asShared() {
    return new SharedObject(SharedObject.Kind.SEMANTIC_MODEL, namespace.levels(), name);
  }
}
