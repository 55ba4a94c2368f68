// The databases, and what is in them.

import { listDatabases, listNamespaces, listObjects } from "../core/catalog.js";
import { h } from "../core/dom.js";
import { address } from "../core/route.js";
import { session } from "../core/session.js";
import { tools } from "../core/tools.js";
import { icon } from "../parts/icons.js";
import { badge, card, heading, snippet } from "../parts/layout.js";
import { empty, load, loaded } from "../parts/states.js";

/** So many siblings start unfolded. The others are asked for when they are opened. */
const UNFOLDED = 4;

export async function dataPage() {
  const title = heading("Data", "The tables and models that you, and so your agents, can read.");
  if (!tools.has("list_databases")) {
    return [title, empty("The catalog is switched off", "Choose another section from the menu.")];
  }
  const { teams, databases } = await listDatabases();
  if (databases.length > 0) {
    return [title, databases.map(databaseCard)];
  }
  return [
    title,
    teams.length > 0
      ? firstSteps()
      : empty("You are in no team yet", "Teams own the databases. Ask an administrator to add you to one."),
  ];
}

function databaseCard({ id, name, description, environment, owner, shared }) {
  const namespaces = loaded(async () => {
    const found = await listNamespaces(id);
    return found.length > 0 ? folders(id, found) : h("p.muted", "This database has no tables yet.");
  });
  return card(
    [icon("data"), name],
    h("div.padded.stack", description && h("p.muted", description), namespaces),
    shared ? badge(`shared by ${owner}`, "good") : badge(`team ${owner}`),
    badge(environment),
  );
}

function folders(database, namespaces) {
  return namespaces.map((namespace, index) => {
    const inside = h("div.stack");
    const ontoggle = () => inside.hasChildNodes() || load(inside, () => contents(database, namespace));
    return h(
      "details.folder",
      { open: index < UNFOLDED, ontoggle },
      h("summary", namespace.join(".")),
      inside,
    );
  });
}

async function contents(database, namespace) {
  const [objects, children] = await Promise.all([
    listObjects(database, namespace),
    listNamespaces(database, namespace),
  ]);
  if (objects.length + children.length === 0) {
    return h("p.muted", "This namespace is empty.");
  }
  return [objects.length > 0 && h("div.tiles", objects.map(tile)), folders(database, children)];
}

function tile({ kind, ...object }) {
  return h(
    "a.tile",
    { href: address(kind, object), "data-kind": kind },
    icon(kind),
    h("span", object.name),
    h("small", kind),
  );
}

function firstSteps() {
  const step = (title, text, ...rest) =>
    h("li", h("div.stack", h("div", h("h3", title), h("p.muted", text)), rest));
  return card(
    "Nothing here yet",
    h(
      "ol.steps",
      step(
        "Load a file",
        "Run this in the workspace's folder, then reload the page.",
        snippet("weir load sales.csv"),
      ),
      step(
        "Say what the numbers mean",
        "Weir drafts a model of metrics and dimensions, for you to correct.",
        snippet("weir draft --publish"),
      ),
      step(
        "Connect an agent",
        ["Give it this address, and ", h("a", { href: address("keys") }, "a key"), "."],
        snippet(session.mcp),
      ),
    ),
  );
}
