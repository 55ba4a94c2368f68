package dev.weir.lakehouse.storage;

import java.util.Map;

/// What a client is given to reach a table's files, by Iceberg's property names.
///
/// @param config where the storage is
/// @param credentials short-lived keys, or none where the client has to bring its own
public record Vended(Map<String, String> config, Map<String, String> credentials) {
  static final Vended NOTHING = new Vended(Map.of(), Map.of());

  @Override
  public String toString() {
    return "Vended" + config;
  }
}
