/// The Model Context Protocol: turns its messages into calls, and outcomes back. Only this package
/// uses the MCP SDK.
@NullMarked
package dev.weir.mcp;

import org.jspecify.annotations.NullMarked;
