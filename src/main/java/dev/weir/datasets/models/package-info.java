/// A project's seeds, sources, builds, dbviews and federates: read from their files, rendered into
/// a [dev.weir.datasets.models.Plan], and run in workers.
@NullMarked
package dev.weir.datasets.models;

import org.jspecify.annotations.NullMarked;
