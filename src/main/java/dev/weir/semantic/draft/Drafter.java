package dev.weir.semantic.draft;

import dev.weir.engine.Engine;
import dev.weir.engine.QueryFailure;
import dev.weir.engine.Session;
import dev.weir.engine.Workload;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.LakeTable;
import dev.weir.lakehouse.Namespace;
import dev.weir.lakehouse.TableName;
import dev.weir.semantic.duckdb.Integrity;
import dev.weir.semantic.duckdb.Profiling;
import dev.weir.semantic.ossie.OssieRules;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.iceberg.types.TypeUtil;
import tools.jackson.databind.node.ObjectNode;

/// Drafts a model of the tables in a namespace. It stores nothing.
public record Drafter(Engine engine) {
  /// So many fields still fit in the megabyte that a model may have.
  private static final int MOST_COLUMNS = 4000;

  /// `only` names the tables to use; all, if it is empty. The model is named after the namespace,
  /// unless it is given a name.
  public Draft draft(
      Call call, Database database, Namespace namespace, List<String> only, Optional<String> name)
      throws IOException, InterruptedException {
    Notes notes = new Notes();
    List<LakeTable> tables = tables(database, namespace, only, notes);
    // Progress is that of the whole draft, not of each statement.
    try (Session session =
        engine.open(Call.by(call.caller()), database.sandbox(), Workload.QUERY)) {
      Integrity integrity = new Integrity(session);
      Profiling profiling = new Profiling(session);
      Names datasets = new Names();
      List<Keys> keys = new ArrayList<>();
      for (LakeTable table : tables) {
        String dataset = datasets.take(table.name().name(), "table").toUpperCase(Locale.ROOT);
        Optional<Profile> profile =
            new Profiler(integrity, profiling, notes).profile(table, dataset);
        if (profile.isPresent()) {
          keys.add(new KeyFinder(integrity, profiling, notes).find(profile.get()));
        }
        call.progress().report(0.7 * keys.size() / tables.size());
      }
      if (keys.isEmpty()) {
        throw Refusal.of(
            CommonCode.UNSUPPORTED,
            "These tables hold only lists, maps or binary data, which a model cannot use.");
      }
      List<Link> links = new LinkFinder(integrity, profiling, notes).find(keys);
      ObjectNode model =
          new ModelWriter(new Quoting(profiling.reservedWords()), notes)
              .write(
                  name.orElseGet(() -> new Names().take(namespace.levels().getLast(), "model")),
                  namespace,
                  keys.stream().map(each -> Sketch.of(each, links)).toList());
      return new Draft(model, notes.all());
    } catch (QueryFailure failure) {
      throw failure.withheld().next("To find the table at fault, draft fewer at a time.");
    }
  }

  private static List<LakeTable> tables(
      Database database, Namespace namespace, List<String> only, Notes notes) {
    database.requireNamespace(namespace);
    List<String> all = database.tables(namespace).stream().map(TableName::name).toList();
    for (String name : only) {
      if (!all.contains(name)) {
        throw Refusal.of(
                CommonCode.NOT_FOUND,
                "Namespace '%s' has no table '%.300s'.",
                namespace.dotted(),
                name)
            .suggesting(Spelling.closest(name, all))
            .next("Call list_tables to see what it holds.");
      }
    }
    List<String> wanted =
        all.stream().filter(name -> only.isEmpty() || only.contains(name)).toList();
    notes.addList(
        "Left out, as a model cannot name a table with a dot in its name",
        wanted.stream().filter(name -> name.contains(".")).toList());
    List<String> usable = wanted.stream().filter(name -> !name.contains(".")).toList();
    if (usable.isEmpty()) {
      throw Refusal.of(
              CommonCode.NOT_FOUND,
              "Namespace '%s' has no table that a model could use.",
              namespace.dotted())
          .next("Load one, with no dot in its name, or name another namespace.");
    }
    requireAtMost(OssieRules.MOST_DATASETS, usable.size(), "tables");
    List<LakeTable> tables =
        usable.stream()
            .flatMap(name -> database.table(new TableName(namespace, name)).stream())
            .toList();
    requireAtMost(
        MOST_COLUMNS,
        tables.stream()
            .mapToInt(
                table ->
                    Math.min(
                        OssieRules.MOST_FIELDS, TypeUtil.getProjectedIds(table.schema()).size()))
            .sum(),
        "columns");
    return tables;
  }

  private static void requireAtMost(int most, int count, String things) {
    if (count > most) {
      throw Refusal.of(
              CommonCode.TOO_LARGE, "There are %,d %s, and a draft takes %,d.", count, things, most)
          .next("Name the tables of one subject, with `tables` or --table.");
    }
  }
}
