package dev.weir.grids.io;

import dev.weir.access.Gate;
import dev.weir.access.Location;
import dev.weir.tool.Refusal;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/// The files that one call reaches from one address. It remembers what it has learnt of each remote
/// one, so that the call sees a single version of it.
final class Visit {
  private final Gate gate;
  private final Remotes remotes;
  private final Map<URI, RemoteFile> known = new ConcurrentHashMap<>();

  Visit(Gate gate, Remotes remotes) {
    this.gate = gate;
    this.remotes = remotes;
  }

  Resource open(String address) {
    return at(gate.admit(address), address.replaceFirst("(?<=.)/+$", ""));
  }

  Resource sibling(Resource from, String reference) {
    Location location = gate.follow(from.location(), reference);
    return at(
        location,
        location instanceof Location.Local
            ? Path.of(from.name()).resolveSibling(reference).normalize().toString()
            : reference);
  }

  Resource child(Resource folder, String key) {
    return at(gate.child(folder.location(), key), folder.name() + "/" + key);
  }

  Optional<Resource> parent(Resource of) {
    try {
      return Optional.of(
          at(
              gate.child(of.location(), ".."),
              of.localPath().isEmpty() ? "" : Path.of(of.name(), "..").normalize().toString()));
    } catch (Refusal _) {
      return Optional.empty();
    }
  }

  private Resource at(Location location, String localName) {
    return switch (location) {
      case Location.Local local ->
          new LocalFile(this, localName.isEmpty() ? "." : localName, local);
      case Location.Remote remote ->
          known.computeIfAbsent(remote.uri(), _ -> new RemoteFile(this, remote, gate, remotes));
    };
  }
}
