/// Serves a Squirrels project: callers choose values for parameters, and the project's SQL models
/// turn them into results. [dev.weir.datasets.Datasets] holds every rule, for tools and REST alike.
@NullMarked
package dev.weir.datasets;

import org.jspecify.annotations.NullMarked;
