// The frame around every page: the menu, and who is signed in.

import { h } from "../core/dom.js";
import { sentence } from "../core/format.js";
import { address } from "../core/route.js";
import { session, signOut } from "../core/session.js";
import { switchTheme } from "../core/theme.js";
import { accountTools, tools } from "../core/tools.js";
import { attempt } from "./dialog.js";
import { iconButton } from "./fields.js";
import { icon } from "./icons.js";

/** Each section, with the tool without which it has nothing to show. */
const MENU = {
  Explore: {
    data: "list_databases",
    ask: "query_semantic_model",
    datasets: "get_data_catalog",
    grids: "list_files",
  },
  Manage: { calls: "list_calls", teams: "list_databases", shares: "list_shares", keys: "list_keys" },
};

export function brand() {
  return h("span.brand", h("img", { src: "/console/icon.svg", alt: "", width: 26, height: 26 }), "Weir");
}

export function shell(current) {
  const main = h("main", { tabindex: -1 });
  const menu = Object.entries(MENU).map(([title, sections]) => [
    h("span.menu-title", title),
    Object.entries(sections)
      .filter(([, tool]) => tools.startingWith(tool) || accountTools.has(tool))
      .map(([name]) =>
        h(
          "a",
          { href: address(name), "aria-current": name === current && "page" },
          icon(name),
          sentence(name),
        ),
      ),
  ]);
  const account = h(
    "div.account",
    h("span.user", { title: session.user }, session.user),
    iconButton("theme", "Switch between light and dark", switchTheme),
    iconButton("leave", "Sign out", () => attempt(signOut)),
  );
  const frame = h(
    "div.frame",
    h("header.side", brand(), h("nav", { "aria-label": "Sections" }, menu), account),
    main,
  );
  return { frame, main };
}
