package dev.weir.http;

import java.util.stream.Stream;

/// The columns of `rights.txt`, in their order.
enum Who {
  GUEST,
  IN_NO_TEAM,
  READER,
  WRITER,
  TEAM_ADMIN,
  OTHER_TEAMS_ADMIN,
  RECIPIENT,
  GOVERNED_RECIPIENT,
  OUTSIDE_PARTY,
  SERVICE,
  DATASETS_ADMIN,
  PLATFORM_ADMIN;

  boolean hasShare() {
    return this == RECIPIENT || this == GOVERNED_RECIPIENT || this == OUTSIDE_PARTY;
  }

  /// Names that no answer may tell this caller.
  Stream<String> hidden() {
    return switch (this) {
      case READER, WRITER, TEAM_ADMIN, SERVICE, PLATFORM_ADMIN -> Stream.empty();
      case RECIPIENT, OUTSIDE_PARTY -> Stream.of("salaries", "unshared", "\"hr\"");
      case GOVERNED_RECIPIENT -> Stream.of("salaries", "unshared", "\"hr\"", "recent", "buyer");
      case GUEST, IN_NO_TEAM, OTHER_TEAMS_ADMIN, DATASETS_ADMIN ->
          Stream.of("salaries", "unshared", "retail", "db-");
    };
  }
}
