/// The workspace, and the settings that a flag, the environment or `weir.yml` gives it.
@NullMarked
package dev.weir.config;

import org.jspecify.annotations.NullMarked;
