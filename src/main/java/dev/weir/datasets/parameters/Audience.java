package dev.weir.datasets.parameters;

import dev.weir.datasets.project.Section;
import dev.weir.datasets.template.Datum;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// Whom an option is for: its user groups, and the parent's options that it belongs to.
record Audience(Set<String> userGroups, Set<String> parentIds) {
  static final List<String> KEYS = List.of("user_groups", "parent_option_ids");

  Audience {
    userGroups = Set.copyOf(userGroups);
    parentIds = Set.copyOf(parentIds);
  }

  static Audience read(Section option) {
    return new Audience(
        option.items("user_groups").stream()
            .map(group -> Datum.fromJson(group).print())
            .collect(Collectors.toSet()),
        Set.copyOf(option.texts("parent_option_ids")));
  }

  /// Who is looking. An empty side is one that the parameter does not depend on.
  record Viewer(Optional<Set<String>> userGroups, Optional<Set<String>> parentIds) {
    boolean seesAll() {
      return userGroups.isEmpty() && parentIds.isEmpty();
    }

    boolean sees(Audience audience) {
      return meets(userGroups, audience.userGroups) && meets(parentIds, audience.parentIds);
    }

    private static boolean meets(Optional<Set<String>> held, Set<String> wanted) {
      // `disjoint` walks its second set, and an option has few.
      return held.isEmpty() || !Collections.disjoint(held.get(), wanted);
    }
  }
}
