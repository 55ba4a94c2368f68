// Teams and users. Those who do not administer the platform see their own teams.

import { listDatabases } from "../core/catalog.js";
import { h } from "../core/dom.js";
import { refreshSession } from "../core/session.js";
import { accountTools, adminTools } from "../core/tools.js";
import { askFor, confirmLoss } from "../parts/dialog.js";
import { button, field, input, select } from "../parts/fields.js";
import { badge, card, heading } from "../parts/layout.js";
import { empty } from "../parts/states.js";
import { actionColumn, table } from "../parts/table.js";
import { keySecrets } from "./keys.js";

const LEAD = "A team owns databases. Its readers ask, its writers also publish, and its admins also share.";

export async function teamsPage() {
  if (!adminTools.has("get_overview")) {
    const { teams, databases } = await listDatabases();
    const columns = [
      nameColumn("Team"),
      { title: "Your role", cell: ({ role }) => badge(role) },
      databasesColumn(databases),
    ];
    return [
      heading("Teams", LEAD),
      teams.length > 0
        ? card("Your teams", table(columns, teams))
        : empty("You are in no team yet", "Ask an administrator to add you to one."),
    ];
  }
  const { teams, databases, users } = await adminTools.call("get_overview");
  return [
    heading("Teams", LEAD),
    card(
      "Teams",
      teamsTable(teams, databases, users),
      offer("create_team", "New team", () => editTeam()),
    ),
    card(
      "Users",
      usersTable(users, teams),
      accountTools.has("add_user") && button("Add user", () => addUser(teams)),
    ),
  ];
}

function offer(tool, label, onclick) {
  return adminTools.has(tool) && button(label, onclick);
}

function nameColumn(title) {
  return { title, cell: ({ name }) => h("strong.unbroken", name) };
}

function databasesColumn(databases) {
  return {
    title: "Databases",
    cell: ({ id }) =>
      databases
        .filter(({ team }) => team === id)
        .map(({ name }) => name)
        .join(", "),
  };
}

function teamsTable(teams, databases, users) {
  return table(
    [
      nameColumn("Team"),
      { title: "Description", cell: ({ description }) => description },
      databasesColumn(databases),
      {
        title: "Members",
        isNumeric: true,
        cell: ({ id }) => users.filter((user) => user.teams.includes(id)).length,
      },
      actionColumn((team) => [
        offer("update_team", "Edit", () => editTeam(team)),
        offer("delete_team", "Delete", () => deleteTeam(team)),
      ]),
    ],
    teams,
  );
}

function usersTable(users, teams) {
  const seat = ({ team, role }) => badge(`${teams.find(({ id }) => id === team).name}: ${role}`);
  return table(
    [
      nameColumn("User"),
      {
        title: "Roles",
        cell: (user) =>
          h(
            "div.row",
            user.platformAdmin && badge("platform administrator", "good"),
            user.memberships.map(seat),
          ),
      },
      actionColumn((user) => [
        offer("update_user_access", "Roles", () => editRoles(user, teams)),
        offer("delete_user", "Delete", () => deleteUser(user)),
      ]),
    ],
    users,
  );
}

function editTeam(team) {
  askFor({
    title: team ? `Edit ${team.name}` : "New team",
    fields: [
      field(
        "Name",
        input("name", { required: true, value: team?.name }),
        adminTools.argumentsOf("create_team").name.description,
      ),
      field("Description", input("description", { value: team?.description })),
    ],
    action: team ? "Save" : "Create team",
    async submit(values) {
      await adminTools.call(team ? "update_team" : "create_team", {
        team: team?.id,
        ...Object.fromEntries(values),
      });
    },
  });
}

function deleteTeam({ id, name }) {
  confirmLoss({
    title: `Delete the team ${name}?`,
    consequence: "Its members leave it, and the shares that it received end.",
    action: "Delete team",
    carryOut: () => adminTools.call("delete_team", { team: id }),
  });
}

function roles() {
  return accountTools.argumentsOf("add_user").role.enum;
}

function addUser(teams) {
  askFor({
    title: "Add user",
    fields: [
      field("Name", input("name", { required: true }), accountTools.argumentsOf("add_user").name.description),
      field(
        "Team",
        select(
          teams.map(({ id, name }) => [id, name]),
          null,
          { name: "team" },
        ),
      ),
      field("Role", select(roles(), null, { name: "role" })),
    ],
    action: "Add with a key",
    submit: async (values) => keySecrets(await accountTools.call("add_user", Object.fromEntries(values))),
  });
}

function editRoles(user, teams) {
  const roleIn = (id) => user.memberships.find(({ team }) => team === id)?.role;
  askFor({
    title: `Roles of ${user.name}`,
    fields: teams.map(({ id, name }) =>
      field(name, select([["", "Not a member"], ...roles()], roleIn(id), { name: id })),
    ),
    action: "Save",
    async submit(values) {
      const memberships = [...values].filter(([, role]) => role).map(([team, role]) => ({ team, role }));
      await adminTools.call("update_user_access", { user: user.id, memberships });
      await refreshSession();
    },
  });
}

function deleteUser({ id, name }) {
  confirmLoss({
    title: `Delete the user ${name}?`,
    consequence: "Their keys and roles go too, and their agents lose access at once.",
    action: "Delete user",
    carryOut: () => adminTools.call("delete_user", { user: id }),
  });
}
