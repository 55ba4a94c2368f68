package dev.weir.mcp;

import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// MCP's two generations. A client of one cannot use a server of the other, so Weir is both.
public enum Era {
  /// A conversation opens with `initialize`.
  HANDSHAKE("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"),
  /// Each request carries its version and the client's capabilities.
  STATELESS(McpSchema.LATEST_PROTOCOL_VERSION);

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> versions;

  Era(String... versions) {
    this.versions = List.of(versions);
  }

  /// The era of a request with these parameters and, over HTTP, this `MCP-Protocol-Version`.
  static Era of(@Nullable Object params, @Nullable String versionHeader) {
    boolean namesVersion = Params.meta(params).containsKey(MetaKeys.PROTOCOL_VERSION);
    return namesVersion || (versionHeader != null && !HANDSHAKE.has(versionHeader))
        ? STATELESS
        : HANDSHAKE;
  }

  public String newestVersion() {
    return versions.getFirst();
  }

  boolean has(String version) {
    return versions.contains(version);
  }
}
