package dev.weir.access.share;

import java.util.Optional;
import java.util.Set;

/// A share as it stands for its recipient: the objects that it grants now, under their present
/// names.
public record Received(
    String id, String name, Set<SharedObject> objects, Optional<Governance> governance) {}
