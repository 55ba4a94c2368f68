package dev.weir.wiring;

import dev.weir.datasets.models.LakeTables;
import dev.weir.datasets.models.ModelRuntime;
import dev.weir.datasets.models.SeedReader;
import dev.weir.datasets.project.DatasetCode;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.LakeTable;
import dev.weir.lakehouse.Lakehouse;
import dev.weir.lakehouse.TableName;
import dev.weir.lakehouse.load.Reading;
import dev.weir.lakehouse.load.SmallCsv;
import dev.weir.semantic.sql.Scan;
import dev.weir.table.Table;
import dev.weir.tool.Caller;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;

/// Gives a project's models what they need of the lakehouse: its tables, and its reader of files.
public record DatasetSources(Lakehouse lakehouse) implements LakeTables, SeedReader {
  public static ModelRuntime runtime(Weir weir) {
    DatasetSources sources = new DatasetSources(weir.lakehouse());
    return new ModelRuntime(weir.workspace(), weir.settings(), weir.engine(), sources, sources);
  }

  @Override
  public Scan scan(String databaseName, String tableName) {
    Database database = open(databaseName);
    LakeTable table =
        database
            .table(TableName.parse(tableName))
            .orElseThrow(
                () ->
                    Refusal.of(
                        DatasetCode.INVALID_PROJECT,
                        "models/sources.yml names the lakehouse table '%s', which its database does"
                            + " not have.",
                        tableName));
    Set<String> columns =
        table.schema().columns().stream().map(Types.NestedField::name).collect(Collectors.toSet());
    return new Scan(
        database.id(),
        table.scan(columns, Expressions.alwaysTrue()),
        database.sandbox().folders(),
        table.version());
  }

  @Override
  public String databaseId(String database) {
    return open(database).id();
  }

  @Override
  public boolean mayRead(Caller caller, String databaseId) {
    return lakehouse.mayRead(caller, databaseId);
  }

  @Override
  public Table read(Path file, Rules rules) throws IOException {
    return SmallCsv.read(
        file,
        rules.types(),
        rules.infersOthers() ? SmallCsv.Others.INFERRED : SmallCsv.Others.TEXT,
        rules.nullMarks(),
        switch (rules.totals()) {
          case REFUSE -> Optional.empty();
          case SKIP -> Optional.of(Reading.TotalRows.SKIP);
          case KEEP -> Optional.of(Reading.TotalRows.KEEP);
        });
  }

  /// The lakehouse's own refusal suggests names, which are the owner's to know.
  private Database open(String name) {
    try {
      return lakehouse.named(Caller.OWNER, name);
    } catch (Refusal _) {
      throw Refusal.of(
              DatasetCode.INVALID_PROJECT,
              "models/sources.yml names the lakehouse database '%s', and there is not exactly one"
                  + " of that name.",
              name)
          .next("Give its name or its id, as list_databases shows them.");
    }
  }
}
