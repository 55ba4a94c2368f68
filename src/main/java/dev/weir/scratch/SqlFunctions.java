package dev.weir.scratch;

import dev.weir.engine.Extension;
import java.util.Set;

/// Scalar functions that an [Extension] gives `run_sql`. It is installed when a query first names
/// one of them, in lower case here.
public record SqlFunctions(Set<String> names, Class<? extends Extension> extension) {}
