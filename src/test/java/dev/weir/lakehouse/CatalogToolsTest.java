package dev.weir.lakehouse;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.Membership;
import dev.weir.access.Role;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Caller;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.ListType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class CatalogToolsTest {
  private static final Schema ONE_TEXT = new Schema(optional(1, "text", Types.StringType.get()));

  @TempDir Path folder;

  @Test
  void anEmptyWorkspaceIsReadWithoutStoringAnything() {
    try (TestWeir weir = new TestWeir(folder)) {
      JsonNode listing = weir.owner().ask("list_databases", "{}");

      assertThat(listing.path("teams"))
          .isEqualTo(
              Agent.json("[{id: %s, name: 'default', role: 'admin'}]", Membership.DEFAULT_TEAM));
      assertThat(listing.path("databases")).isEmpty();
      assertThat(weir.owner().refusal("list_namespaces", "{database: 'shop'}"))
          .contains("list_databases");
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  void theCatalogIsBrowsedAsIcebergWroteIt() throws Exception {
    try (Lake lake = new Lake(folder)) {
      Agent agent = lake.weir.owner();
      lake.catalog.createNamespace(org.apache.iceberg.catalog.Namespace.of("a", "b", "c"));
      Table table =
          lake.create(
              "things",
              2,
              optional(1, "tags", ListType.ofRequired(2, Types.StringType.get()), "Labels"));
      table.updateProperties().set("comment", "Ours").set("s3.Access_Key-id", "hidden").commit();
      lake.catalog
          .buildView(TableIdentifier.of("main", "recent"))
          .withSchema(ONE_TEXT)
          .withDefaultNamespace(org.apache.iceberg.catalog.Namespace.of("main"))
          .withQuery("spark", "SELECT 'x'")
          .create();

      assertThat(agent.ask("list_namespaces", "{database: %s}", lake.id).path("namespaces"))
          .isEqualTo(Agent.json("[['a'], ['main']]"));
      assertThat(
              agent
                  .ask("list_namespaces", "{database: %s, namespace: ['a']}", lake.id)
                  .path("namespaces"))
          .isEqualTo(Agent.json("[['a', 'b']]"));
      assertThat(agent.ask("list_tables", "{database: %s, namespace: ['main']}", lake.id))
          .isEqualTo(
              Agent.json(
                  "{database: %s, namespace: ['main'], tables: [{name: 'things', namespace:"
                      + " ['main']}], views: [{name: 'recent', namespace: ['main']}]}",
                  lake.id));
      JsonNode described = lake.ask("describe_table", "things");
      assertThat(described.path("columns"))
          .isEqualTo(
              Agent.json(
                  "[{id: 1, name: 'tags', type: 'list', required: false, doc: 'Labels'}, {id: 2,"
                      + " name: 'tags.element', type: 'string', required: true, doc: null}]"));
      assertThat(described.path("properties").toString()).contains("Ours").doesNotContain("hidden");
      assertThat(described.path("currentSnapshotId").isNull()).isTrue();
      assertThat(lake.rows("things")).isEmpty();
      assertThat(
              agent
                  .ask(
                      "describe_view",
                      "{database: %s, namespace: ['main'], view: 'recent'}",
                      lake.id)
                  .at("/versions/0/representations"))
          .isEqualTo(Agent.json("[{dialect: 'spark', sql: %s}]", "SELECT 'x'"));
      assertThat(lake.refusal("thing")).contains("Did you mean 'things'");
      assertThat(lake.refusal("recent")).contains("describe_view");
      assertThat(agent.refusal("list_tables", "{database: %s, namespace: ['A']}", lake.id))
          .contains("no namespace 'A'");
      assertThat(agent.refusal("list_tables", "{database: %s, namespace: ['a.b']}", lake.id))
          .contains("holds a dot");
    }
  }

  @Test
  void aPreviewIsCutButItsHandleIsNotAndEndsWithTheRight() throws Exception {
    try (Lake lake = new Lake(folder)) {
      Table table = lake.create("long", 2, ONE_TEXT, spec -> spec);
      lake.append(table, "SELECT repeat('😀', 600) AS text FROM range(5)", "text: 1");
      Agent reader = lake.weir.user("rita", Role.READER);
      String question = "{database: %s, namespace: ['main'], table: 'long', limit: 2}";

      JsonNode preview = reader.ask("preview_rows", question, lake.id);
      String sql = "SELECT sum(length(text)) AS n FROM " + preview.path("table_handle").asString();

      assertThat(Lake.lines(preview)).hasSize(2).containsOnly("😀".repeat(512) + "…");
      assertThat(preview.path("cellsTruncated").asBoolean()).isTrue();
      assertThat(preview.path("snapshotId").stringValue())
          .isEqualTo("" + table.currentSnapshot().snapshotId());
      assertThat(reader.ask("run_sql", "{sql: %s}", sql).toString()).contains("1200");

      lake.weir.weir().store().write(control -> control.update("DELETE FROM memberships"));
      assertThat(reader.refusal("preview_rows", question, lake.id))
          .isEqualTo(reader.refusal("preview_rows", question, "db-0"));
      assertThat(reader.refusal("run_sql", "{sql: %s}", sql)).doesNotContain("1200");
    }
  }

  @Test
  void onlyAdministratorsManageAndAnInterruptedDeleteIsFinished() throws Exception {
    try (Lake lake = new Lake(folder)) {
      Agent owner = lake.weir.owner();
      Path files = Path.of(lake.create("things", 2, ONE_TEXT, spec -> spec).location());
      assertThat(
              lake.weir
                  .user("will", Role.WRITER)
                  .refusal("rename_database", "{database: %s, name: 'mine'}", lake.id))
          .contains("team administrator");
      assertThat(
              owner.refusal("create_database", "{team: %s, name: 'lake'}", Membership.DEFAULT_TEAM))
          .contains("already has", "development");
      owner.ask(
          "create_database",
          "{team: %s, name: 'lake', environment: 'production'}",
          Membership.DEFAULT_TEAM);
      assertThat(
              owner
                  .ask("rename_database", "{database: %s, name: 'pond'}", lake.id)
                  .path("id")
                  .asString())
          .isEqualTo(lake.id);
      assertThat(owner.refusal("delete_database", "{database: %s, confirm_name: 'lake'}", lake.id))
          .contains("exact name");
      assertThat(lake.ask("describe_table", "things").path("name").asString()).isEqualTo("things");

      lake.weir
          .weir()
          .store()
          .write(
              control ->
                  control.update("UPDATE databases SET status = 'deleting' WHERE id = ?", lake.id));
      assertThat(lake.refusal("things")).contains("being deleted");

      assertThat(owner.ask("delete_database", "{database: %s, confirm_name: 'pond'}", lake.id))
          .isEqualTo(
              Agent.json(
                  "{deleted: true, database: %s, name: 'pond', environment: 'development'}",
                  lake.id));
      assertThat(files).doesNotExist();
      assertThat(owner.ask("list_databases", "{}").path("databases")).hasSize(1);
    }
  }

  @Test
  void aWorkspaceCanBeMovedToAnyFolder() throws Exception {
    Path file = Files.writeString(folder.resolve("in.csv"), "n\n1\n");
    Path moved = folder.resolve("it's [100%] x=y");
    assertThat(
            WeirProcess.runHere(
                    "load", "-w", folder.resolve("old"), file, "--database=shop", "--table=a.b")
                .err())
        .isEmpty();
    Files.move(folder.resolve("old"), moved);
    assertThat(
            WeirProcess.runHere(
                    "load", "-w", moved, file, "--database=shop", "--table=a.b", "--append")
                .err())
        .isEmpty();

    try (TestWeir weir = new TestWeir(moved)) {
      String id = weir.weir().lakehouse().named(Caller.OWNER, "shop").id();
      assertThat(
              Lake.lines(
                  weir.owner()
                      .ask("preview_rows", "{database: %s, namespace: ['a'], table: 'b'}", id)))
          .containsExactly("1", "1");
    }
  }
}
