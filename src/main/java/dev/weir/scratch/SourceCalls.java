package dev.weir.scratch;

import static java.util.stream.Collectors.joining;

import dev.weir.engine.Guard;
import dev.weir.engine.Result;
import dev.weir.engine.Sql;
import dev.weir.store.Ids;
import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.tool.Toolset;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// Replaces each call of a [TableSource] in a query by a hidden scratch table that holds its rows.
final class SourceCalls {
  /// No table that an agent creates can have this in its name.
  private static final String MARK = "#";

  private static final int MOST_CALLS = 16;

  private final Call call;
  private final Space space;
  private final List<TableSource> sources;
  private final Evaluator evaluator;
  private final Set<Grant> grants;
  private final Set<String> warnings = new LinkedHashSet<>();
  private final List<Entry> made = new ArrayList<>();

  /// `grants` are those of all that the evaluator has read so far.
  SourceCalls(
      Call call, Space space, List<TableSource> sources, Evaluator evaluator, Set<Grant> grants) {
    this.grants = grants;
    this.call = call;
    this.space = space;
    this.sources = sources;
    this.evaluator = evaluator;
  }

  static boolean isHidden(Entry.Name name) {
    return name.spelling().contains(MARK);
  }

  String resolve(String sql) throws IOException, InterruptedException {
    Tokens tokens = Tokens.of(sql);
    StringBuilder resolved = new StringBuilder();
    int copied = 0;
    for (int index = 0; index < tokens.size(); index++) {
      Tokens rest = tokens.from(index);
      Optional<TableSource> source =
          sources.stream().filter(each -> rest.startsWith(each.name(), "(")).findFirst();
      int close = source.isEmpty() ? rest.size() : rest.from(1).closing() + 1;
      if (close < rest.size() && rest.get(0).start() >= copied) {
        Entry table = read(source.orElseThrow(), rest.slice(2, close).items());
        resolved
            .append(sql, copied, rest.get(0).start())
            .append(Sql.name(table.name().spelling()).text());
        copied = rest.get(close).end();
      }
    }
    return resolved.append(sql, copied, sql.length()).toString();
  }

  Set<String> warnings() {
    return warnings;
  }

  /// Leaves the tables made so far to a view, which goes on reading them in any replica.
  void keepTables() {
    made.forEach(space::put);
    made.clear();
  }

  void dropTables() {
    made.forEach(space.holdings()::drop);
  }

  private Entry read(TableSource source, List<Tokens> arguments)
      throws IOException, InterruptedException {
    if (made.size() == MOST_CALLS) {
      throw Refusal.of(CommonCode.TOO_LARGE, "One statement may read files %d times.", MOST_CALLS)
          .next("Keep some of them with CREATE TEMP TABLE first.");
    }
    String values =
        arguments.stream()
            .map(argument -> ", (" + argument.from(isNamed(argument) ? 2 : 0).text() + ")")
            .collect(joining());
    Result evaluated = evaluator.rowsOf("SELECT 0" + values, 1);
    if (evaluated.rows().rowCount() == 0 || evaluated.hasMore()) {
      throw Refusal.of(
          ScratchCode.SQL_ERROR, "Each argument of %s must be one value.", source.name());
    }
    List<Value> positional = new ArrayList<>();
    Map<String, Value> named = new LinkedHashMap<>();
    for (int index = 0; index < arguments.size(); index++) {
      Tokens argument = arguments.get(index);
      Value value = evaluated.rows().cell(0, index + 1);
      if (!isNamed(argument)) {
        positional.add(value);
      } else if (named.put(Guard.fold(argument.get(0).unquoted()), value) != null) {
        throw Refusal.of(
            ScratchCode.SQL_ERROR,
            "%s is given '%s' twice.",
            source.name(),
            argument.get(0).unquoted());
      }
    }
    if (!Toolset.GRIDS.isOpenTo(call.caller())) {
      throw Refusal.of(
          CommonCode.FORBIDDEN, "%s reads files, which are no part of your share.", source.name());
    }
    Table table =
        source.reader().read(call, new TableSource.Arguments(positional, named), warnings::add);
    Entry.Name name = Entry.Name.table(source.name() + MARK + Ids.next("rows"));
    made.add(
        space
            .holdings()
            .hold(
                Entry.of(name, new Content.Held(table), new Origin("run_sql", grants, Set.of()))));
    return made.getLast();
  }

  private static boolean isNamed(Tokens argument) {
    return Stream.of(":=", "=>", "=").anyMatch(argument.from(1)::startsWith);
  }
}
