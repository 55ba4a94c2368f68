package dev.weir.tool;

/// To whom a tool is of any use, and so is listed.
public enum Audience {
  EVERYONE,
  /// Whoever is in a team, or is the outside party of a share.
  READERS,
  WRITERS,
  TEAM_ADMINS,
  PLATFORM_ADMINS;

  static Audience usualFor(Toolset toolset, Effect effect) {
    return switch (toolset) {
      case CATALOG, DATASETS, GRIDS, SCRATCH -> EVERYONE;
      case SEMANTIC -> effect.isReadOnly() ? READERS : WRITERS;
      case MANAGE -> TEAM_ADMINS;
      case ADMIN -> PLATFORM_ADMINS;
    };
  }
}
