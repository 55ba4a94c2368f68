package dev.weir.semantic.model;

import static java.util.Objects.requireNonNull;

import dev.weir.semantic.ossie.Ossie;
import dev.weir.semantic.ossie.Ossie.Relationship;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The relationships that cannot multiply rows: those onto a declared key.
///
/// A path has at most four of them and enters no dataset twice. A relationship from a dataset to
/// itself is followed only where `via` names it.
public final class JoinGraph {
  private static final int MOST_HOPS = 4;

  /// Enough to show an agent its choice. Parallel relationships could give millions.
  private static final int MOST_PATHS = 12;

  private final Map<String, List<Relationship>> from;
  private final Map<String, Relationship> byName = new HashMap<>();

  JoinGraph(Ossie model) {
    List<Relationship> safe =
        model.relationships().stream()
            .filter(
                relationship ->
                    model
                        .dataset(relationship.to())
                        .filter(target -> target.hasKey(relationship.toColumns()))
                        .isPresent())
            .toList();
    from = safe.stream().collect(Collectors.groupingBy(Relationship::from));
    safe.forEach(relationship -> byName.put(relationship.name(), relationship));
  }

  public boolean reaches(String home, String target) {
    return reaches(home, target, MOST_HOPS);
  }

  /// Whether a path from `home` could hold this relationship.
  public boolean canFollow(String home, String relationship) {
    Relationship found = byName.get(relationship);
    return found != null && reaches(home, found.from(), MOST_HOPS - 1);
  }

  /// The shortest paths that hold all of `via`: none, one, or several that tie.
  public List<List<Relationship>> shortest(String home, String target, Set<String> via) {
    List<List<Relationship>> found = new ArrayList<>();
    for (int hops = via.size();
        hops <= MOST_HOPS && found.isEmpty() && byName.keySet().containsAll(via);
        hops++) {
      extend(new ArrayList<>(), new Search(home, target, via, hops), found);
    }
    return found;
  }

  /// The paths to offer an agent: the shortest, and for each further relationship into the target,
  /// the shortest through it.
  public List<List<Relationship>> choices(String home, String target) {
    Stream<String> entrances =
        byName.values().stream()
            .filter(relationship -> relationship.to().equals(target))
            .map(Relationship::name)
            .sorted();
    return Stream.concat(
            shortest(home, target, Set.of()).stream(),
            entrances.flatMap(entrance -> shortest(home, target, Set.of(entrance)).stream()))
        .distinct()
        .limit(MOST_PATHS)
        .toList();
  }

  public static List<String> names(List<Relationship> path) {
    return path.stream().map(Relationship::name).toList();
  }

  private record Search(String home, String target, Set<String> via, int hops) {}

  private void extend(List<Relationship> path, Search search, List<List<Relationship>> found) {
    String here = path.isEmpty() ? search.home() : path.getLast().to();
    int hopsLeft = search.hops() - path.size();
    List<Relationship> due =
        search.via().stream()
            .map(name -> requireNonNull(byName.get(name)))
            .filter(relationship -> !path.contains(relationship))
            .toList();
    if (found.size() == MOST_PATHS
        || due.size() > hopsLeft
        || !reaches(here, search.target(), hopsLeft)
        || !due.stream()
            .allMatch(relationship -> reaches(here, relationship.from(), hopsLeft - 1))) {
      return;
    }
    if (hopsLeft == 0) {
      found.add(List.copyOf(path));
      return;
    }
    for (Relationship next : from.getOrDefault(here, List.of())) {
      boolean isRevisit =
          next.to().equals(search.home())
              || path.stream().anyMatch(step -> step.to().equals(next.to()));
      if (next.to().equals(here) ? due.contains(next) : !isRevisit) {
        path.add(next);
        extend(path, search, found);
        path.removeLast();
      }
    }
  }

  private boolean reaches(String start, String target, int hops) {
    Set<String> reached = Set.of(start);
    for (int hop = 0; hop < hops && !reached.contains(target); hop++) {
      reached =
          reached.stream()
              .flatMap(dataset -> from.getOrDefault(dataset, List.of()).stream())
              .map(Relationship::to)
              .collect(Collectors.toSet());
    }
    return reached.contains(target);
  }
}
