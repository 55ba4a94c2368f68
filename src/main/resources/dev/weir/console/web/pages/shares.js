// What the caller's teams share, and what is shared with them.

import { listDatabases } from "../core/catalog.js";
import { h } from "../core/dom.js";
import { day, dotted } from "../core/format.js";
import { adminTools, tools } from "../core/tools.js";
import { askFor, attempt, confirmLoss } from "../parts/dialog.js";
import { button } from "../parts/fields.js";
import { badge, card, heading } from "../parts/layout.js";
import { credentialSecrets, editShare } from "../parts/share-form.js";
import { empty, loaded } from "../parts/states.js";
import { actionColumn, table } from "../parts/table.js";

export async function sharesPage() {
  const [{ databases }, received] = await Promise.all([listDatabases(), tools.call("list_received_shares")]);
  const own = databases.filter(({ shared }) => !shared);
  const others = adminTools.has("list_shares")
    ? (await adminTools.call("list_shares")).shares.filter(
        ({ database }) => !own.some(({ id }) => id === database),
      )
    : [];
  const cards = [
    ...own.map(databaseCard),
    received.shares.length > 0 && card("Shared with your teams", receivedTable(received.shares)),
    others.length > 0 && card("Other teams' shares", sharesTable(others, revokeButton)),
  ].filter(Boolean);
  return [
    heading("Shares", "Read access to chosen tables and models, for another team or an outside party."),
    cards.length > 0
      ? cards
      : empty(
          "There is nothing to share yet",
          "A share gives access to part of a database, and your teams have none.",
        ),
  ];
}

function databaseCard(database) {
  const mayManage = database.role === "admin" && tools.has("create_share");
  const list = loaded(async () => {
    const { shares } = await tools.call("list_shares", { database: database.id });
    return shares.length > 0
      ? sharesTable(shares, (share) => mayManage && ownerButtons(database, share))
      : h("p.padded.muted", "Nothing in this database is shared.");
  });
  return card(
    [database.name, badge(database.environment)],
    list,
    mayManage && button("New share", () => attempt(() => editShare(database))),
  );
}

function sharesTable(shares, buttons) {
  const recipients = (share) =>
    [
      share.recipientTeamName && `team ${share.recipientTeamName}`,
      share.external && (share.recipient || "an outside party"),
    ]
      .filter(Boolean)
      .join(", ");
  return table([NAME, { title: "With", cell: recipients }, OBJECTS, ENDS, actionColumn(buttons)], shares);
}

function receivedTable(shares) {
  return table(
    [NAME, { title: "From", cell: (share) => `team ${share.ownerTeamName}` }, OBJECTS, ENDS],
    shares,
  );
}

const NAME = { title: "Share", cell: ({ name }) => h("strong.unbroken", name) };

const ENDS = { title: "Ends", cell: ({ expiresAt }) => h("time", expiresAt ? day(expiresAt) : "Never") };

const OBJECTS = {
  title: "Gives",
  cell: ({ objects, governedOnly }) =>
    h(
      "div.row",
      governedOnly && badge("metrics only", "good"),
      objects.map((object) =>
        object.granted === false ? badge(`${dotted(object)} is gone`, "bad") : badge(dotted(object)),
      ),
    ),
};

function ownerButtons(database, share) {
  const names = { database: database.id, share: share.id };
  const renew = () =>
    askFor({
      title: `Give ${share.name} a new secret?`,
      fields: h("p", "The old secret and its tokens stop working at once."),
      action: "Replace secret",
      kind: "danger",
      submit: async () => credentialSecrets(await tools.call("rotate_share_credential", names)),
    });
  return [
    button("Edit", () => attempt(() => editShare(database, share))),
    share.external && button("New secret", renew),
    endButton(share, () => tools.call("delete_share", { ...names, confirm_name: share.name })),
  ];
}

function revokeButton(share) {
  return (
    adminTools.has("revoke_share") &&
    endButton(share, () => adminTools.call("revoke_share", { share: share.id }))
  );
}

function endButton({ name }, carryOut) {
  const consequence = "Its recipients lose their access at once, and the results that they hold.";
  return button("End", () =>
    confirmLoss({ title: `End the share ${name}?`, consequence, action: "End share", carryOut }),
  );
}
