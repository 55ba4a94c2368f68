// Shows the page that the address names, to whoever is signed in.

import { cancelCalls } from "./core/api.js";
import { fill } from "./core/dom.js";
import { currentRoute } from "./core/route.js";
import { isSignedIn, onSessionChange, startSession } from "./core/session.js";
import { applyTheme } from "./core/theme.js";
import { askPage } from "./pages/ask.js";
import { callsPage } from "./pages/calls.js";
import { dataPage } from "./pages/data.js";
import { datasetsPage } from "./pages/datasets.js";
import { gridsPage } from "./pages/grids.js";
import { keysPage } from "./pages/keys.js";
import { modelPage } from "./pages/model.js";
import { sharesPage } from "./pages/shares.js";
import { signInPage, welcomePage } from "./pages/sign-in.js";
import { tablePage, viewPage } from "./pages/table.js";
import { teamsPage } from "./pages/teams.js";
import { shell } from "./parts/shell.js";
import { empty, load } from "./parts/states.js";

const PAGES = new Map([
  ["data", { section: "data", draw: dataPage }],
  ["table", { section: "data", draw: tablePage }],
  ["view", { section: "data", draw: viewPage }],
  ["model", { section: "data", draw: modelPage }],
  ["ask", { section: "ask", draw: askPage }],
  ["datasets", { section: "datasets", draw: datasetsPage }],
  ["grids", { section: "grids", draw: gridsPage }],
  ["calls", { section: "calls", draw: callsPage }],
  ["teams", { section: "teams", draw: teamsPage }],
  ["shares", { section: "shares", draw: sharesPage }],
  ["keys", { section: "keys", draw: keysPage }],
]);

const UNKNOWN = { draw: () => empty("There is no such page", "Choose one from the menu.") };

async function show(problem) {
  cancelCalls();
  const { name, query } = currentRoute();
  if (name === "welcome") {
    fill(document.body, welcomePage(query.get("invitation")));
  } else if (!isSignedIn()) {
    fill(document.body, signInPage(problem));
  } else {
    const { section, draw } = PAGES.get(name) ?? UNKNOWN;
    const { frame, main } = shell(section);
    fill(document.body, frame);
    scrollTo(0, 0);
    main.focus({ preventScroll: true });
    await load(main, () => draw(query));
  }
  document.querySelector("[autofocus]")?.focus();
  document.title = [document.querySelector("h1")?.textContent, "Weir"].filter(Boolean).join(" · ");
}

applyTheme();
const problem = await startSession().catch((error) => error);
onSessionChange(show);
addEventListener("hashchange", () => show());
show(problem);
