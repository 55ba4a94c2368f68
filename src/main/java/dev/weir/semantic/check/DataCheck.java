package dev.weir.semantic.check;

import dev.weir.semantic.check.Report.Kind;
import dev.weir.semantic.duckdb.Integrity;
import dev.weir.semantic.duckdb.Integrity.Columns;
import dev.weir.semantic.duckdb.Integrity.Tally;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.ossie.Ossie;
import dev.weir.semantic.ossie.Ossie.Dataset;
import dev.weir.semantic.plan.Parts;
import dev.weir.semantic.plan.Plan;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/// Holds fields, keys and relationships against every row.
record DataCheck(Parts parts, Integrity integrity, Log log) {
  private static final int MOST_FIELDS_AT_ONCE = 32;

  static List<List<String>> keys(Dataset dataset) {
    return Stream.concat(Stream.of(dataset.primaryKey()), dataset.uniqueKeys().stream())
        .filter(key -> !key.isEmpty())
        .distinct()
        .toList();
  }

  void check(Dataset dataset) throws IOException, InterruptedException {
    log.attempt(Kind.TABLE, "Dataset '" + dataset.name() + "'", () -> checkRows(dataset));
  }

  private void checkRows(Dataset dataset) throws IOException, InterruptedException {
    long rows = integrity.rows(parts.source(dataset));
    if (rows == 0) {
      log.warn(
          Kind.TABLE,
          "Dataset '%s' has no rows, so the data says nothing about it.",
          dataset.name());
    }
    for (List<String> batch :
        dataset.fields().stream()
            .map(Ossie.Field::name)
            .gather(Gatherers.windowFixed(MOST_FIELDS_AT_ONCE))
            .toList()) {
      log.attemptTogether(
          Kind.FIELD,
          batch,
          field -> "Field '" + dataset.name() + "." + field + "'",
          fields -> checkFields(dataset, fields, rows));
    }
    for (List<String> key : keys(dataset)) {
      String subject =
          "The key (%s) of dataset %s".formatted(String.join(", ", key), dataset.name());
      log.attempt(Kind.FIELD, subject, () -> checkKey(dataset, key, subject));
    }
  }

  private void checkFields(Dataset dataset, List<String> fields, long rows)
      throws InterruptedException {
    List<Long> filled = integrity.filled(columns(dataset, fields));
    for (int index = 0; index < fields.size(); index++) {
      if (filled.get(index) == 0 && rows > 0) {
        log.warn(
            Kind.FIELD,
            "Field '%s.%s' is NULL in all %,d rows.",
            dataset.name(),
            fields.get(index),
            rows);
      }
    }
  }

  private void checkKey(Dataset dataset, List<String> key, String subject)
      throws InterruptedException {
    Tally tally = integrity.duplicates(columns(dataset, key));
    if (!tally.isSound()) {
      log.fail(
          Kind.DUPLICATE_KEY,
          "%s has duplicates: %s in %s, such as %s. Questions that join onto it are refused. Remove"
              + " the duplicates, or declare the real key.",
          subject,
          counted(tally.faultyValues(), "value"),
          counted(tally.faultyRows(), "row"),
          examples(tally));
    }
    if (tally.emptyRows() > 0 && key.equals(dataset.primaryKey())) {
      log.warn(
          Kind.EMPTY_KEY,
          "%s is NULL in %s, which nothing can join onto.",
          subject,
          counted(tally.emptyRows(), "row"));
    }
  }

  /// `step` is bound beforehand, as that may need a worker of its own.
  void check(Ossie.Relationship relationship, Parts.Step step) throws InterruptedException {
    Plan.Join join = step.join();
    Columns target = new Columns(join.target(), join.to());
    if (join.to().stream().anyMatch(Expression.Cast.class::isInstance)) {
      Tally converted = integrity.duplicates(target);
      if (!converted.isSound()) {
        log.fail(
            Kind.DUPLICATE_KEY,
            "Relationship '%s' joins onto a key of %s that has duplicates once it is converted,"
                + " such as %s. Load both sides as one type.",
            relationship.name(),
            relationship.to(),
            examples(converted));
      }
    }
    Tally tally = integrity.orphans(new Columns(step.from(), join.from()), target);
    if (tally.isSound()) {
      return;
    }
    String orphans =
        String.format(
            Locale.ROOT,
            "Relationship '%s' has orphans: no row of %s matches %,d of the %s of %s that have a"
                + " (%s), such as %s.",
            relationship.name(),
            relationship.to(),
            tally.faultyRows(),
            counted(tally.rows(), "row"),
            relationship.from(),
            String.join(", ", relationship.fromColumns()),
            examples(tally));
    if (tally.faultyRows() == tally.rows()) {
      log.fail(
          Kind.ORPHANS,
          "%s That is all of them: check the columns, and how their values are spelt.",
          orphans);
    } else {
      log.warn(Kind.ORPHANS, "%s They count in totals, and in the group null.", orphans);
    }
  }

  private Columns columns(Dataset dataset, List<String> names) {
    return new Columns(
        parts.source(dataset), names.stream().map(name -> parts.named(dataset, name)).toList());
  }

  private static String counted(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  private static String examples(Tally tally) {
    return tally.examples().stream()
        .map(example -> "'" + example + "'")
        .collect(Collectors.joining(", "));
  }
}
