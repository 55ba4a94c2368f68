package dev.weir.mcp;

/// Something that a client may read by its URI. It holds the answer of `tool`, which takes no
/// arguments.
public record Resource(String uri, String name, String description, String tool) {}
