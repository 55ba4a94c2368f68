// The keys with which agents sign in.

import { h } from "../core/dom.js";
import { day } from "../core/format.js";
import { session } from "../core/session.js";
import { accountTools } from "../core/tools.js";
import { askFor, confirmLoss } from "../parts/dialog.js";
import { button, field, input, select } from "../parts/fields.js";
import { card, heading, snippet } from "../parts/layout.js";
import { empty } from "../parts/states.js";
import { actionColumn, table } from "../parts/table.js";

const LIFETIMES = [
  ["30", "In 30 days"],
  ["90", "In 90 days"],
  ["365", "In a year"],
  ["", "Never"],
];

export async function keysPage() {
  const { keys } = await accountTools.call("list_keys");
  return [
    heading(
      "Keys",
      "An agent with a key has its user's rights.",
      accountTools.has("create_key") && button("New key", createKey, "primary"),
    ),
    keys.length > 0
      ? card("In use", keysTable(keys))
      : empty("There are no keys yet", "Make one for each agent, so that each can be removed by itself."),
    card(
      "Connect an agent",
      h(
        "div.padded.stack",
        h("p.muted", "Give any MCP client this address, and a key as its bearer token. For Claude Code:"),
        snippet(connection("KEY")),
      ),
    ),
  ];
}

/** What is shown of a new key. */
export function keySecrets({ key }) {
  return { Key: key, "For Claude Code": connection(key) };
}

function connection(key) {
  return `claude mcp add --transport http weir ${session.mcp} --header "Authorization: Bearer ${key}"`;
}

function keysTable(keys) {
  return table(
    [
      { title: "For", cell: ({ title }) => (title ? h("strong", title) : h("span.muted", "Untitled")) },
      { title: "User", cell: ({ userName }) => userName },
      { title: "Key", cell: ({ lastFour }) => h("code.unbroken", `…${lastFour}`) },
      { title: "Made", cell: ({ created }) => h("time", day(created)) },
      { title: "Expires", cell: ({ expires }) => h("time", expires ? day(expires) : "Never") },
      actionColumn((key) => accountTools.has("remove_key") && button("Remove", () => removeKey(key))),
    ],
    keys,
  );
}

function createKey() {
  askFor({
    title: "New key",
    fields: [
      field("What is it for?", input("title", { required: true, placeholder: "Claude on my laptop" })),
      field("Expires", select(LIFETIMES, "90", { name: "days" })),
    ],
    action: "Create key",
    submit: async (values) =>
      keySecrets(
        await accountTools.call("create_key", {
          title: values.get("title"),
          days: Number(values.get("days")) || undefined,
        }),
      ),
  });
}

function removeKey({ id, userName, lastFour }) {
  confirmLoss({
    title: `Remove ${userName}'s key …${lastFour}?`,
    consequence: "Agents that use it, and browsers that signed in with it, lose their access at once.",
    action: "Remove key",
    carryOut: () => accountTools.call("remove_key", { key: id }),
  });
}
