package dev.weir.access;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;

/// A team, by id and name, and the role that someone has in it.
public record Membership(String id, String name, Role role) {
  /// The team that every workspace starts with.
  public static final String DEFAULT_TEAM = "team-" + "0".repeat(32);

  /// Refuses unless the role is at least `needed`.
  public void require(Role needed) {
    if (!role.includes(needed)) {
      throw Refusal.of(
              CommonCode.FORBIDDEN,
              "Only %s may do this, and your role in team '%s' is %s.",
              needed.holder(),
              name,
              role.label())
          .next("Ask a team administrator.");
    }
  }
}
