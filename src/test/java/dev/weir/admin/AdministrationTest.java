package dev.weir.admin;

import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.AccessLevel;
import dev.weir.access.Role;
import dev.weir.access.Users;
import dev.weir.testing.Company;
import dev.weir.testing.Company.Person;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class AdministrationTest {
  @TempDir private static Path folder;
  @AutoClose private static Company company;
  private static Person root;

  @BeforeAll
  static void open() {
    company = new Company(folder);
    root = company.user(List.of(), true).administering();
  }

  @Test
  void rolesHoldFromTheNextCallAndHandlesEndWithThem() {
    Person ana = company.user(List.of(), false);
    assertThat(ana.ask("list_databases", "{}").path("databases")).isEmpty();

    JsonNode seated =
        root.ask(
            "update_user_access",
            "{user: %s, memberships: [{team: %s, role: 'reader'}]}",
            ana.id(),
            Company.OWNERS);
    String handle =
        ana.ask("preview_rows", company.in("table: 'sales'")).path("table_handle").asString();

    assertThat(seated.path("teams")).isEqualTo(json("[%s]", Company.OWNERS));
    assertThat(ana.tools())
        .contains("query_semantic_model", "list_shares")
        .doesNotContain("create_share", "publish_semantic_model");

    root.ask(
        "update_user_access",
        "{user: %s, memberships: [{team: %s, role: 'admin'}]}",
        ana.id(),
        company.team());

    assertThat(ana.refusal("preview_rows", company.in("table: 'sales'")))
        .contains("list_databases");
    assertThat(ana.refusal("run_sql", "{sql: %s}", "FROM " + handle)).contains(handle);

    root.ask("delete_user", "{user: %s}", ana.id());

    assertThat(ana.isSignedIn()).isFalse();
  }

  @Test
  void aBadListOfMembershipsChangesNothing() {
    Person ana = company.member(Company.OWNERS, Role.READER);
    String two = "{user: %s, memberships: [{team: %s, role: 'admin'}, {team: %s, role: 'reader'}]}";

    assertThat(root.refusal("update_user_access", two, ana.id(), Company.OWNERS, Company.OWNERS))
        .contains("once");
    assertThat(root.refusal("update_user_access", two, ana.id(), Company.OWNERS, "sales"))
        .contains("list_teams");
    assertThat(ana.ask("list_databases", "{}").at("/teams/0/role").asString()).isEqualTo("reader");
  }

  @Test
  void administeringGivesNoRowsAndNoTeamRoleGivesAdministering() {
    Person teamAdmin = company.member(Company.OWNERS, Role.ADMIN).administering();
    Person rootAsUser = new Person(company, root.id(), root.credential(), "/mcp");

    assertThat(teamAdmin.tools()).isEmpty();
    assertThat(teamAdmin.refusal("list_teams", "{}")).contains("platform administrator");
    assertThat(company.guest().administering().isSignedIn()).isFalse();
    assertThat(rootAsUser.refusal("preview_rows", company.in("table: 'sales'")))
        .contains("list_databases");
    assertThat(root.ask("browse_catalog", company.in("")).findValuesAsString("name"))
        .containsExactly("sales", "stores", "visits", "trade");
    assertThat(root.refusal("delete_user", "{user: %s}", company.user(List.of(), true).id()))
        .contains("platform administrator");
  }

  @Test
  void aTeamGoesOnlyWhenNothingNeedsIt() {
    JsonNode team = root.ask("create_team", "{name: 'finance', description: 'Counts.'}").path("id");
    Person member = company.member(team.asString(), Role.READER);
    JsonNode database =
        root.ask("create_database", "{team: %s, name: 'ledger', environment: 'production'}", team)
            .path("id");

    assertThat(team.asString()).matches("team-[0-9a-f]{32}");
    assertThat(root.refusal("create_team", "{name: 'finance'}")).startsWith("conflict");
    assertThat(root.refusal("update_team", "{team: %s, name: 'default'}", team))
        .startsWith("conflict");
    assertThat(root.refusal("delete_team", "{team: %s}", team)).contains("ledger");
    root.ask("delete_database", "{database: %s, confirm_name: 'ledger'}", database);
    assertThat(root.refusal("delete_team", "{team: %s}", team)).contains("only team");

    root.ask(
        "update_user_access",
        "{user: %s, memberships: [{team: %s, role: 'reader'}, {team: %s, role: 'reader'}]}",
        member.id(),
        team,
        Company.OWNERS);
    root.ask("delete_team", "{team: %s}", team);

    assertThat(member.ask("list_databases", "{}").path("teams").findValuesAsString("name"))
        .containsExactly("default");
  }

  @Test
  void aDatabaseMovesOnlyWithoutSharesAndToAFreeName() {
    String database = company.load("moving", "main.notes", "id\n1\n");
    String team = company.team();
    Person before = company.member(Company.OWNERS, Role.ADMIN);
    Person after = company.member(team, Role.READER);
    JsonNode share =
        before.ask(
            "create_share",
            "{database: %s, name: 'notes', objects: [{kind: 'table', namespace: ['main'], name:"
                + " 'notes'}]}",
            database);
    Person outsider = company.outsider(share.path("credentials")).orElseThrow();
    JsonNode namesake = root.ask("create_database", "{team: %s, name: 'moving'}", team).path("id");
    String move = "{database: %s, team: %s}";

    assertThat(root.ask("get_overview", "{}").propertyNames())
        .containsExactlyInAnyOrder("health", "teams", "databases", "users", "shares");
    assertThat(root.refusal("move_database", move, database, team)).contains("shares");
    root.ask("revoke_share", "{share: %s}", share.at("/share/id"));
    assertThat(outsider.isSignedIn()).isFalse();
    assertThat(root.refusal("move_database", move, database, team))
        .contains("already has a database");
    root.ask("rename_database", "{database: %s, name: 'staying'}", namesake);
    root.ask("move_database", move, database, team);

    String notes = "{database: %s, namespace: ['main'], table: 'notes'}";
    assertThat(after.ask("preview_rows", notes, database).path("rows")).hasSize(1);
    assertThat(before.refusal("preview_rows", notes, database)).contains("list_databases");
  }

  @Test
  void aServiceAccountIsListedApartAndRevokedAtOnce() {
    Person job =
        company.holder(
            new Users(company.weir().store())
                .addService(new Users.NewUser("nightly", Role.WRITER, AccessLevel.MEMBER, false)));

    assertThat(root.ask("list_automation_principals", "{}").findValuesAsString("id"))
        .containsExactly(job.id());
    assertThat(root.ask("list_users", "{}").findValuesAsString("id")).doesNotContain(job.id());
    assertThat(root.refusal("revoke_automation_principal", "{principal: %s}", root.id()))
        .startsWith("not_found");

    root.ask("revoke_automation_principal", "{principal: %s}", job.id());

    assertThat(job.isSignedIn()).isFalse();
  }
}
