package dev.weir.semantic.draft;

import dev.weir.semantic.duckdb.Integrity;
import dev.weir.semantic.duckdb.Profiling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Finds the relationships between tables.
///
/// Values alone are evidence only where they could not match by chance. Airport codes could not,
/// but any small whole numbers lie within any `id` that counts from 1. So numbers need a name that
/// points at the table, and only text is matched by value. Where two tables fit equally well,
/// neither is taken.
record LinkFinder(Integrity integrity, Profiling profiling, Notes notes) {
  /// The share of rows that must match where the names leave little doubt, and where they do not.
  private static final double WITH_A_NAME = 0.5;

  private static final double WITHOUT_A_NAME = 0.95;
  private static final double WORTH_A_FULL_TEST = 0.7;
  private static final int FEWEST_TELLING_VALUES = 3;
  private static final int MOST_TARGETS_TESTED = 4;

  /// A column, in its table.
  private record End(Keys keys, Column column) {
    Profile table() {
      return keys.table();
    }

    boolean isPrimary() {
      return keys.isPrimary(column);
    }

    String label() {
      return table().label(List.of(column));
    }
  }

  private record Candidate(End target, Likeness likeness) {}

  List<Link> find(List<Keys> tables) throws InterruptedException {
    List<End> targets =
        tables.stream()
            .flatMap(keys -> keys.unique().stream().map(key -> new End(keys, key)))
            .filter(LinkFinder::canBeTarget)
            .toList();
    List<End> references =
        tables.stream()
            .flatMap(keys -> keys.table().columns().stream().map(column -> new End(keys, column)))
            .filter(LinkFinder::canRefer)
            .toList();
    Map<End, List<End>> byValue = matchByValue(references, targets);
    List<Link> links = new ArrayList<>();
    for (Keys from : tables) {
      for (Keys to : tables) {
        if (to.primary().size() > 1 && !from.table().equals(to.table())) {
          links.addAll(composite(from.table(), to));
        }
      }
    }
    for (End reference : references) {
      best(
              reference,
              candidates(reference, targets, byValue.getOrDefault(reference, List.of()), tables))
          .ifPresent(links::add);
    }
    List<Link> kept =
        links.stream()
            .filter(link -> links.stream().noneMatch(other -> supersedes(other, link)))
            .toList();
    notes.addList(
        "These are named as references, but no table was found for them",
        references.stream()
            .filter(
                end ->
                    end.column().isNamedAsKey()
                        && end.column().words().last().matches("id|key|sk|fk")
                        && !end.isPrimary()
                        && !end.table().isOwnName(end.column()))
            .filter(
                end ->
                    links.stream()
                        .noneMatch(
                            link ->
                                link.from().equals(end.table())
                                    && link.columns().contains(end.column())))
            .map(End::label)
            .toList());
    return kept.stream()
        .sorted(
            Comparator.comparing((Link link) -> link.from().dataset())
                .thenComparingInt(link -> link.from().columns().indexOf(link.columns().getFirst())))
        .toList();
  }

  /// A number that happens to be unique is no target, unless it is the table's own.
  private static boolean canBeTarget(End end) {
    return end.isPrimary()
        || end.table().isOwnName(end.column())
        || end.column().family() == Column.Family.TEXT;
  }

  private static boolean canRefer(End end) {
    Column column = end.column();
    Role role = Role.of(end.table(), column);
    boolean isOwnKey =
        end.table().isOwnName(column)
            && (end.keys().unique().contains(column)
                || end.keys().spoilt().equals(Optional.of(column)));
    return column.family() != Column.Family.NONE
        && column.values().filled() > 0
        && !isOwnKey
        && !role.isMeasure()
        && role != Role.PROSE;
  }

  private List<Candidate> candidates(
      End reference, List<End> targets, List<End> byValue, List<Keys> tables) {
    List<Candidate> candidates = new ArrayList<>();
    for (End target : targets) {
      Likeness likeness = likeness(reference, target);
      if (reference.column().family() != target.column().family()) {
        if (likeness == Likeness.SAME_AS_TABLE
            && target.isPrimary()
            && reference.column().isNamedAsKey()) {
          notes.add(
              "%s (%s) is named after %s (%s), but their types differ. Load both as one type, and"
                  + " draft again.",
              reference.label(),
              reference.column().kind().type().label(),
              target.label(),
              target.column().kind().type().label());
        }
      } else if (!reference.equals(target)
          && (likeness != Likeness.NONE || byValue.contains(target))) {
        candidates.add(new Candidate(target, likeness));
      }
    }
    // A column that names one table is not given to another because its numbers happen to fit.
    Likeness best =
        Stream.concat(
                candidates.stream().map(Candidate::likeness),
                tables.stream()
                    .flatMap(
                        keys ->
                            keys.spoilt().stream()
                                .map(key -> likeness(reference, new End(keys, key)))))
            .max(Comparator.naturalOrder())
            .orElse(Likeness.NONE);
    return candidates.stream()
        .filter(candidate -> candidate.likeness() == best || byValue.contains(candidate.target()))
        .sorted(
            Comparator.comparing(Candidate::likeness)
                .reversed()
                .thenComparing(candidate -> !candidate.target().isPrimary()))
        .limit(MOST_TARGETS_TESTED)
        .toList();
  }

  private static Likeness likeness(End reference, End target) {
    Column column = reference.column();
    if (column.kind().hasDay()) {
      boolean isCalendar =
          target.isPrimary()
              && Vocabulary.CALENDAR.has(target.table().subject().last())
              && !reference.table().equals(target.table());
      return isCalendar ? Likeness.IN_PART : Likeness.NONE;
    }
    Likeness likeness = Likeness.of(reference.table(), column, target.table(), target.column());
    // Two tables that each have a `name` or a `city` are not related by that.
    boolean isMereNamesake =
        (likeness == Likeness.SAME_AS_KEY || likeness == Likeness.ENDS_AS_KEY)
            && !target.isPrimary()
            && !target.column().isNamedAsKey();
    boolean isWeakForANumber =
        column.isWhole()
            && !column.isNamedAsKey()
            && !likeness.isStrong()
            && likeness != Likeness.BY_ROLE
            && !column.words().last().equals("via");
    // `line_number` counts lines, where `line_id` would refer to one.
    boolean isOtherKindOfKey =
        column.isWhole()
            && !likeness.isStrong()
            && column.words().last().matches("no|nr|num|number")
            && !column.words().last().equals(target.column().words().last());
    return isMereNamesake || isWeakForANumber || isOtherKindOfKey ? Likeness.NONE : likeness;
  }

  private Optional<Link> best(End reference, List<Candidate> candidates)
      throws InterruptedException {
    List<Link> fitting = new ArrayList<>();
    Optional<Link> refuted = Optional.empty();
    for (Candidate candidate : candidates) {
      if (!fitting.isEmpty() && candidate.likeness() != fitting.getFirst().likeness()) {
        break;
      }
      Link link =
          test(
              reference.table(),
              List.of(reference.column()),
              candidate.target().table(),
              List.of(candidate.target().column()),
              candidate.likeness());
      if (fits(link)) {
        fitting.add(link);
      } else if (link.likeness().isStrong() && candidate.target().isPrimary()) {
        refuted = Optional.of(link);
      }
    }
    if (fitting.isEmpty()) {
      refuted.ifPresent(
          link ->
              notes.add(
                  "%s is named after %s, but only %d%% of its rows match, so they are not related"
                      + " in the draft.",
                  reference.label(),
                  link.to().label(link.key()),
                  (int) (100 * link.orphans().soundShare())));
      return Optional.empty();
    }
    Link best =
        Collections.min(fitting, Comparator.comparingLong(link -> link.orphans().faultyRows()));
    List<Link> tied =
        fitting.stream()
            .filter(link -> link.orphans().faultyRows() == best.orphans().faultyRows())
            .toList();
    if (tied.stream().allMatch(link -> link.to().equals(best.to()))) {
      return Optional.of(best);
    }
    notes.addList(
        reference.label() + " fits several tables equally well, so say which it refers to",
        tied.stream().map(link -> link.to().label(link.key())).toList());
    return Optional.empty();
  }

  private static boolean fits(Link link) {
    return link.orphans().soundShare()
        >= (link.likeness().isStrong() ? WITH_A_NAME : WITHOUT_A_NAME);
  }

  private Link test(
      Profile from, List<Column> columns, Profile to, List<Column> key, Likeness likeness)
      throws InterruptedException {
    return new Link(
        from, columns, to, key, likeness, integrity.orphans(from.select(columns), to.select(key)));
  }

  private Map<End, List<End>> matchByValue(List<End> allReferences, List<End> allTargets)
      throws InterruptedException {
    List<End> references =
        allReferences.stream()
            .filter(end -> isTelling(end.column()) && !end.table().isOwnName(end.column()))
            .toList();
    List<End> targets = allTargets.stream().filter(end -> isTelling(end.column())).toList();
    Map<End, List<End>> matches = new HashMap<>();
    for (Profiling.Overlap overlap :
        profiling.overlaps(byTable(references), byTable(targets), WORTH_A_FULL_TEST)) {
      End reference = references.get(overlap.reference());
      End target = targets.get(overlap.key());
      // Two lists of the same names are copies, and neither refers to the other.
      boolean isCopy =
          reference.keys().unique().contains(reference.column()) && !target.isPrimary();
      boolean isAttribute =
          !target.isPrimary()
              && !target.column().isNamedAsKey()
              && !Likeness.of(
                      reference.table(), reference.column(), target.table(), target.column())
                  .equals(Likeness.SAME_AS_TABLE)
              && !isName(target);
      if (!reference.equals(target) && !isCopy && !isAttribute) {
        matches.computeIfAbsent(reference, _ -> new ArrayList<>()).add(target);
      }
    }
    return matches;
  }

  /// Whether it is what the table's rows are called by, and not something that they merely have.
  private static boolean isName(End end) {
    return end.table().isOwnName(end.column())
        || end.column().words().last().matches("name|email|username|login|slug|symbol")
        || (end.column().values().least() == end.column().values().greatest()
            && end.table().isAlwaysFilled(end.column()));
  }

  /// Whether a column's values would not be found in an unrelated one by chance.
  private static boolean isTelling(Column column) {
    return switch (column.family()) {
      case UUID -> true;
      case TEXT ->
          column.values().distinct() >= FEWEST_TELLING_VALUES
              && column.values().greatest() > 1
              && (!column.values().isAllDigits() || column.values().least() >= 5);
      case WHOLE, DATE, INSTANT, NONE -> false;
    };
  }

  /// The columns of each table, in the order of `ends`, which has those of one table together.
  private static List<Integrity.Columns> byTable(List<End> ends) {
    return ends.stream()
        .collect(
            Collectors.groupingBy(
                End::table,
                LinkedHashMap::new,
                Collectors.mapping(End::column, Collectors.toList())))
        .entrySet()
        .stream()
        .map(table -> table.getKey().select(table.getValue()))
        .toList();
  }

  /// One link for each role in which `from` has all the parts of a key: `store_no` and `chain`, or
  /// `origin_store_no` and `origin_chain`.
  private List<Link> composite(Profile from, Keys to) throws InterruptedException {
    Set<List<Column>> references = new LinkedHashSet<>();
    for (String role :
        to.primary().stream()
            .flatMap(
                part -> from.columns().stream().flatMap(column -> roleOf(column, part).stream()))
            .distinct()
            .toList()) {
      List<Column> columns =
          to.primary().stream()
              .flatMap(part -> partIn(from, part, role).or(() -> partIn(from, part, "")).stream())
              .distinct()
              .toList();
      if (columns.size() == to.primary().size()) {
        references.add(columns);
      }
    }
    List<Link> links = new ArrayList<>();
    for (List<Column> columns : references.stream().limit(MOST_TARGETS_TESTED).toList()) {
      links.add(test(from, columns, to.table(), to.primary(), Likeness.ENDS_AS_KEY));
    }
    return links.stream()
        .filter(
            link ->
                link.orphans().soundShare() >= (holdsOwnName(to) ? WITH_A_NAME : WITHOUT_A_NAME))
        .toList();
  }

  /// As the key (chain, store_no) of stores does.
  private static boolean holdsOwnName(Keys keys) {
    return keys.primary().stream().anyMatch(part -> part.subject().equals(keys.table().subject()));
  }

  private static Optional<Column> partIn(Profile table, Column part, String role) {
    return table.columns().stream()
        .filter(column -> roleOf(column, part).equals(Optional.of(role)))
        .findFirst();
  }

  /// The words that a column has before those of a key's part, if it ends in them.
  private static Optional<String> roleOf(Column column, Column part) {
    List<String> words = column.words().all();
    return column.family() == part.family()
            && column.values().filled() > 0
            && Likeness.endsWith(column.words(), part.words())
        ? Optional.of(String.join("_", words.subList(0, words.size() - part.words().all().size())))
        : Optional.empty();
  }

  /// A product's name beside its id is a copy, and no second relationship. Of two tables that match
  /// one to one, the one that the column is named after is the target, or else the larger.
  private static boolean supersedes(Link one, Link other) {
    if (one.from().equals(other.from())
        && one.to().equals(other.to())
        && !one.key().equals(other.key())) {
      return one.key().getFirst().isNamedAsKey() && !other.key().getFirst().isNamedAsKey();
    }
    boolean isReverse =
        one.from().equals(other.to())
            && one.to().equals(other.from())
            && Set.copyOf(one.columns()).equals(Set.copyOf(other.key()))
            && Set.copyOf(one.key()).equals(Set.copyOf(other.columns()));
    return isReverse
        && Comparator.comparing(Link::likeness)
                .thenComparingLong(link -> link.to().rows())
                .thenComparing(link -> link.from().dataset())
                .compare(one, other)
            > 0;
  }
}
