package dev.weir.semantic.draft;

import dev.weir.semantic.duckdb.Integrity;
import dev.weir.semantic.duckdb.Profiling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/// Finds the relationships between tables. Names and values propose them, and each is then held
/// against every row. The less evidence there was, the more rows must match. Where two tables fit
/// equally well, neither is taken.
record LinkFinder(Integrity integrity, Profiling profiling, Notes notes) {
  private static final double WITH_GOOD_EVIDENCE = 0.5;
  private static final double WITH_LITTLE_EVIDENCE = 0.9;
  private static final int MOST_TARGETS_TESTED = 4;

  private record Candidate(End target, Likeness likeness) {}

  List<Link> find(List<Keys> tables) throws InterruptedException {
    List<End> targets = ends(tables, Keys::unique).filter(LinkFinder::canBeTarget).toList();
    List<End> spoilt = ends(tables, keys -> keys.spoilt().stream().toList()).toList();
    List<End> references =
        ends(tables, keys -> keys.table().columns()).filter(LinkFinder::canRefer).toList();
    Map<End, List<End>> byValue = new ValueMatcher(profiling).match(references, targets);
    List<Link> links = new ArrayList<>();
    for (Keys from : tables) {
      for (Keys to : tables) {
        if (to.primary().size() > 1 && !from.table().equals(to.table())) {
          links.addAll(composite(from.table(), to));
        }
      }
    }
    List<String> unresolved = new ArrayList<>();
    for (End reference : references) {
      Optional<Link> link =
          best(
              reference,
              candidates(reference, targets, byValue.getOrDefault(reference, List.of()), spoilt));
      link.ifPresent(links::add);
      if (link.isEmpty()
          && seemsToRefer(reference)
          && links.stream().noneMatch(other -> other.startsAt(reference))) {
        unresolved.add(reference.label());
      }
    }
    notes.addList("These are named as references, but could not be related to a table", unresolved);
    return links.stream()
        .filter(link -> links.stream().noneMatch(other -> supersedes(other, link)))
        .sorted(
            Comparator.comparingInt(
                link -> link.from().columns().indexOf(link.columns().getFirst())))
        .toList();
  }

  private static Stream<End> ends(List<Keys> tables, Function<Keys, List<Column>> columns) {
    return tables.stream()
        .flatMap(keys -> columns.apply(keys).stream().map(column -> new End(keys, column)));
  }

  /// A number that happens to be unique is no target, unless it is the table's own.
  private static boolean canBeTarget(End end) {
    return end.isPrimary() || end.hasOwnName() || !end.column().isWhole();
  }

  private static boolean canRefer(End end) {
    Role role = Role.of(end.table(), end.column());
    return end.column().family() != Column.Family.NONE
        && end.column().values().filled() > 0
        && !role.isMeasure()
        && role != Role.PROSE;
  }

  private static boolean seemsToRefer(End end) {
    return end.column().words().last().matches("id|key|sk|fk")
        && !end.hasOwnName()
        && !end.isUnique()
        && !end.keys().primary().contains(end.column());
  }

  private List<Candidate> candidates(
      End reference, List<End> targets, List<End> byValue, List<End> spoilt) {
    List<Candidate> candidates = new ArrayList<>();
    for (End target : targets) {
      Likeness likeness = Likeness.of(reference, target);
      if (reference.column().family() != target.column().family()) {
        if (likeness == Likeness.SAME_AS_TABLE
            && target.isPrimary()
            && reference.column().isNamedAsKey()
            && reference.column().words().last().equals(target.column().words().last())) {
          notes.add(
              "%s (%s) is named after %s (%s), but their types differ. Load both as one type, and"
                  + " draft again.",
              reference.label(),
              reference.column().kind().type().label(),
              target.label(),
              target.column().kind().type().label());
        }
      } else if (likeness != Likeness.NONE || byValue.contains(target)) {
        candidates.add(new Candidate(target, likeness));
      }
    }
    // A column that names one table is not given to another because its numbers happen to fit.
    Likeness best =
        Stream.concat(
                candidates.stream().map(Candidate::likeness),
                spoilt.stream().map(key -> Likeness.of(reference, key)))
            .max(Comparator.naturalOrder())
            .orElse(Likeness.NONE);
    return candidates.stream()
        .filter(
            candidate ->
                candidate.likeness() == best
                    || (byValue.contains(candidate.target()) && !best.isStrong()))
        .sorted(
            Comparator.comparing(Candidate::likeness)
                .reversed()
                .thenComparing(candidate -> !byValue.contains(candidate.target()))
                .thenComparing(candidate -> !candidate.target().isPrimary()))
        .limit(MOST_TARGETS_TESTED)
        .toList();
  }

  private Optional<Link> best(End reference, List<Candidate> candidates)
      throws InterruptedException {
    List<Link> fitting = new ArrayList<>();
    List<Link> refuted = new ArrayList<>();
    for (Candidate candidate : candidates) {
      Likeness likeness = candidate.likeness();
      if (!fitting.isEmpty() && likeness != fitting.getFirst().likeness()) {
        break;
      }
      Link link =
          test(
              reference.table(),
              List.of(reference.column()),
              candidate.target().table(),
              List.of(candidate.target().column()),
              likeness);
      boolean hasGoodEvidence =
          likeness.isStrong()
              || (likeness != Likeness.NONE
                  && !reference.column().isWhole()
                  && ValueMatcher.isTelling(reference));
      if (fits(link, hasGoodEvidence)) {
        fitting.add(link);
      } else if (link.orphans().soundShare() >= WITH_GOOD_EVIDENCE
          || (likeness.isStrong()
              && reference.column().isNamedAsKey()
              && candidate.target().isPrimary())) {
        refuted.add(link);
      }
    }
    if (fitting.isEmpty()) {
      refuted.stream()
          .findFirst()
          .ifPresent(
              link ->
                  notes.add(
                      "%s may refer to %s, but only %d%% of its rows match, so they are not related"
                          + " in the draft.",
                      reference.label(),
                      link.to().label(link.key()),
                      (int) (100 * link.orphans().soundShare())));
      return Optional.empty();
    }
    Link best =
        Collections.min(fitting, Comparator.comparingLong(link -> link.orphans().faultyRows()));
    // Of several runs of numbers, the longest has the fewest orphans, which says nothing.
    List<Link> tied =
        fitting.stream()
            .filter(
                link ->
                    reference.column().isWhole()
                        || link.orphans().faultyRows() == best.orphans().faultyRows())
            .toList();
    if (tied.stream().allMatch(link -> link.to().equals(best.to()))) {
      return Optional.of(best);
    }
    notes.addList(
        reference.label() + " fits several tables, so say which it refers to",
        tied.stream().map(link -> link.to().label(link.key())).toList());
    return Optional.empty();
  }

  private List<Link> composite(Profile from, Keys to) throws InterruptedException {
    // As the key (chain, store_no) names the table of stores.
    boolean namesItsTable =
        to.primary().stream().anyMatch(part -> part.subject().equals(to.table().subject()));
    List<Link> links = new ArrayList<>();
    for (List<Column> columns : CompositeMatcher.references(from, to.primary())) {
      links.add(test(from, columns, to.table(), to.primary(), Likeness.ENDS_AS_KEY));
    }
    return links.stream().filter(link -> fits(link, namesItsTable)).toList();
  }

  private Link test(
      Profile from, List<Column> columns, Profile to, List<Column> key, Likeness likeness)
      throws InterruptedException {
    return new Link(
        from, columns, to, key, likeness, integrity.orphans(from.select(columns), to.select(key)));
  }

  private static boolean fits(Link link, boolean hasGoodEvidence) {
    return link.orphans().soundShare()
        >= (hasGoodEvidence ? WITH_GOOD_EVIDENCE : WITH_LITTLE_EVIDENCE);
  }

  /// A product's name beside its id is a copy, and no second relationship. Of two tables that match
  /// one to one, the one that the column is named after is the target, or else the larger.
  private static boolean supersedes(Link one, Link other) {
    if (one.from().equals(other.from())
        && one.to().equals(other.to())
        && !one.key().equals(other.key())) {
      return one.key().getFirst().isNamedAsKey() && !other.key().getFirst().isNamedAsKey();
    }
    return one.isReverseOf(other)
        && Comparator.comparing(Link::likeness)
                .thenComparingLong(link -> link.to().rows())
                .thenComparing(link -> link.from().dataset())
                .compare(one, other)
            > 0;
  }
}
