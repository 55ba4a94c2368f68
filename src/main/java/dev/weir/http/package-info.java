/// The HTTP server: who may reach it, who is calling, and which path leads where.
@NullMarked
package dev.weir.http;

import org.jspecify.annotations.NullMarked;
