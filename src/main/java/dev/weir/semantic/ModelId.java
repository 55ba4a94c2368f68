package dev.weir.semantic;

import dev.weir.lakehouse.Namespace;

/// Where a model is published.
record ModelId(String database, Namespace namespace, String name) {}
