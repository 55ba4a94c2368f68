package dev.weir.grids.io;

import dev.weir.access.Gate;

/// Opens the addresses that callers name.
public record Storage(Gate gate, Remotes remotes) {
  public Resource open(String address) {
    return new Visit(gate, remotes).open(address.strip());
  }
}
