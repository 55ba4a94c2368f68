package dev.weir.lakehouse.tools;

import static dev.weir.lakehouse.tools.DatabaseTools.DATABASE;

import dev.weir.access.Role;
import dev.weir.engine.Engine;
import dev.weir.lakehouse.Database;
import dev.weir.lakehouse.Lakehouse;
import dev.weir.lakehouse.Namespace;
import dev.weir.lakehouse.TableName;
import dev.weir.scratch.Scratch;
import dev.weir.tool.Call;
import dev.weir.tool.Default;
import dev.weir.tool.Doc;
import dev.weir.tool.Effect;
import dev.weir.tool.Range;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolset;
import java.util.List;
import java.util.Optional;

/// The tools that browse a database.
public final class CatalogTools {
  static final String NAMESPACE = "Levels, as [\"sales\"].";
  static final String TABLE = "Its name.";

  record NamespacesRequest(
      @Doc(DATABASE) String database,
      @Doc("The parent's levels; empty for the top.") @Default("[]") List<String> namespace) {}

  record TablesRequest(@Doc(DATABASE) String database, @Doc(NAMESPACE) List<String> namespace) {}

  record TableRequest(
      @Doc(DATABASE) String database,
      @Doc(NAMESPACE) List<String> namespace,
      @Doc(TABLE) String table) {}

  record ViewRequest(
      @Doc(DATABASE) String database,
      @Doc(NAMESPACE) List<String> namespace,
      @Doc("Its name.") String view) {}

  record PreviewRequest(
      @Doc(DATABASE) String database,
      @Doc(NAMESPACE) List<String> namespace,
      @Doc(TABLE) String table,
      @Doc("How many rows.") @Default("20") @Range(min = 1, max = 100) int limit,
      @Doc("From describe_table.") Optional<String> snapshotId) {}

  record Namespaces(String database, Namespace namespace, List<Namespace> namespaces) {}

  record Entry(String name, Namespace namespace) {}

  record Entries(String database, Namespace namespace, List<Entry> tables, List<Entry> views) {}

  private final Lakehouse lakehouse;
  private final Previews previews;

  public CatalogTools(Lakehouse lakehouse, Engine engine, Scratch scratch) {
    this.lakehouse = lakehouse;
    previews = new Previews(engine, scratch);
  }

  public List<Tool> tools() {
    return List.of(
        reading("list_namespaces", "Lists the namespaces directly under one.")
            .handling(NamespacesRequest.class, this::namespaces),
        reading("list_tables", "Lists the Iceberg tables and views in a namespace.")
            .handling(TablesRequest.class, this::entries),
        reading(
                "describe_table",
                "Gives an Iceberg table's columns, properties, partitioning and newest snapshots.")
            .handling(
                TableRequest.class,
                (call, request) ->
                    Descriptions.of(
                        open(call, request.database)
                            .requireTable(name(request.namespace, request.table)))),
        reading("describe_view", "Gives an Iceberg view's columns and SQL, without running it.")
            .handling(
                ViewRequest.class,
                (call, request) -> {
                  TableName name = name(request.namespace, request.view);
                  return Descriptions.of(name, open(call, request.database).requireView(name));
                }),
        reading(
                "preview_rows",
                "Shows a table's first rows as text, now or at an earlier snapshot. They are no"
                    + " sample, and `table_handle` holds only them: for totals, query a semantic"
                    + " model.")
            .handling(
                PreviewRequest.class,
                (call, request) ->
                    previews.preview(
                        call,
                        open(call, request.database),
                        name(request.namespace, request.table),
                        request.limit,
                        request.snapshotId)));
  }

  private Namespaces namespaces(Call call, NamespacesRequest request) {
    Database database = open(call, request.database);
    Namespace parent = new Namespace(request.namespace);
    return new Namespaces(database.id(), parent, database.children(parent));
  }

  private Entries entries(Call call, TablesRequest request) {
    Database database = open(call, request.database);
    Namespace namespace = new Namespace(request.namespace);
    database.requireNamespace(namespace);
    return new Entries(
        database.id(),
        namespace,
        entries(database.tables(namespace)),
        entries(database.views(namespace)));
  }

  private static List<Entry> entries(List<TableName> names) {
    return names.stream().map(name -> new Entry(name.name(), name.namespace())).toList();
  }

  private Database open(Call call, String database) {
    return lakehouse.open(call.caller(), database, Role.READER);
  }

  private static TableName name(List<String> namespace, String name) {
    return new TableName(new Namespace(namespace), name);
  }

  private static Tool.Declaration reading(String name, String description) {
    return Tool.named(name, Toolset.CATALOG).describedAs(description).thatOnly(Effect.READS);
  }
}
