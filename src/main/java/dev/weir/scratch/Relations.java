package dev.weir.scratch;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.table.Table;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/// Makes a caller's entries into DuckDB relations, in that caller's instance, when SQL names them.
/// They stay there for the next call, until they end or crowd it.
final class Relations {
  private static final int MOST_INSTALLED = 32;

  private Relations() {}

  static void install(Session session, Space space, Inputs inputs, SqlAdditions additions)
      throws IOException, InterruptedException {
    for (SqlFunctions group : additions.functions()) {
      if (!Collections.disjoint(group.names(), inputs.functions())) {
        session.install(group.extension());
      }
    }
    Map<Long, Sql> installed = session.installed();
    Set<Long> needed = inputs.entries().stream().map(Entry::serial).collect(Collectors.toSet());

    boolean isCrowded = installed.size() > MOST_INSTALLED;
    for (long serial : List.copyOf(installed.keySet())) {
      if (!needed.contains(serial) && (isCrowded || !space.holdings().holds(serial))) {
        session.execute(requireNonNull(installed.remove(serial)));
      }
    }
    for (Entry entry : inputs.entries()) {

      if (!installed.containsKey(entry.serial())) {
        installed.put(entry.serial(), create(session, entry));
      }
    }
  }

  /// Returns the statements that undo it.
  private static Sql create(Session session, Entry entry) throws IOException, InterruptedException {
    Sql name = Sql.name(entry.name().spelling());
    boolean isVariable = entry.name().isVariable();
    return switch (entry.content()) {
      case Content.Held(Table table) -> {
        session.executeOver(
            table,
            rows ->
                Sql.of(
                    isVariable ? "SET VARIABLE %s = %s" : "CREATE TEMP TABLE %s AS FROM %s",
                    name,
                    rows));
        yield Sql.of(isVariable ? "RESET VARIABLE %s" : "DROP TABLE %s", name);
      }
      case Content.Stored stored -> {
        Sql database = Sql.name("stored " + entry.serial());
        session.execute(
            Sql.of(
                "ATTACH IF NOT EXISTS %s AS %s (READ_ONLY)",
                Sql.literal(stored.file().toString()), database));
        session.execute(
            Sql.of(
                isVariable
                    ? "SET VARIABLE %s = (FROM %s.rows)"
                    : "CREATE TEMP VIEW %s AS FROM %s.rows",
                name,
                database));
        yield Sql.of(
            isVariable ? "RESET VARIABLE %s; DETACH %s" : "DROP VIEW %s; DETACH %s",
            name,
            database);
      }
      case Content.View view -> {
        session.execute(Sql.of("CREATE TEMP VIEW %s AS FROM %s", name, view.query().nested()));
        yield Sql.of("DROP VIEW %s", name);
      }
      case Content.Planned _ ->
          throw new IllegalStateException("A plan is run before it is installed");
    };
  }
}
