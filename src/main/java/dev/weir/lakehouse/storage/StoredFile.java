package dev.weir.lakehouse.storage;

import java.time.Instant;

/// A file in a listing.
///
/// @param changedAt when it was last written, or came to this place
public record StoredFile(String location, long bytes, Instant changedAt) {}
