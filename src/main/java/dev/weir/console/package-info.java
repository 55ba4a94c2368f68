/// The console: web pages for people, which call the same tools as agents do. It holds no rules.
@NullMarked
package dev.weir.console;

import org.jspecify.annotations.NullMarked;
