// The audit trail, as it grows.

import { listDatabases } from "../core/catalog.js";
import { fill, h } from "../core/dom.js";
import { duration, grouped, moment, words } from "../core/format.js";
import { address } from "../core/route.js";
import { accountTools, adminTools, tools } from "../core/tools.js";
import { checkbox, input } from "../parts/fields.js";
import { badge, card, facts, heading } from "../parts/layout.js";
import { empty, failure, load } from "../parts/states.js";
import { table } from "../parts/table.js";

const LOOK_EVERY_MILLISECONDS = 3000;

export async function callsPage() {
  const seesAll = adminTools.has("list_users");
  const names = await namesById(seesAll);
  const list = h("div.stack");
  const filters = h(
    "form.row",
    { onchange: () => load(list, draw), onsubmit: (event) => event.preventDefault() },
    seesAll && input("user", { type: "search", placeholder: "Any user", "aria-label": "User" }),
    checkbox("Refused only", { name: "refused" }),
    checkbox("Include the console", { name: "console" }),
  );
  let request;
  let shown;

  async function draw() {
    const chosen = new FormData(filters);
    request = {
      user: chosen.get("user") || undefined,
      refused_only: chosen.has("refused"),
      with_console: chosen.has("console"),
    };
    return view((await accountTools.call("list_calls", request)).calls);
  }

  function view(calls) {
    shown = JSON.stringify(calls);
    return calls.length > 0
      ? [summary(calls), card("Newest first", callsTable(calls, names))]
      : nothingYet(request);
  }

  async function look() {
    if (!list.isConnected) {
      return;
    }
    const asked = request;
    try {
      const answer = document.hidden ? null : await accountTools.call("list_calls", asked);
      if (answer && asked === request && JSON.stringify(answer.calls) !== shown) {
        const hadFocus = list.contains(document.activeElement);
        fill(list, view(answer.calls));
        if (hadFocus) {
          list.querySelector(".table")?.focus({ preventScroll: true });
        }
      }
    } catch (error) {
      shown = undefined;
      fill(list, error.name !== "AbortError" && failure(error));
    }
    setTimeout(look, LOOK_EVERY_MILLISECONDS);
  }

  await load(list, draw);
  setTimeout(look, LOOK_EVERY_MILLISECONDS);
  const lead = `What ${seesAll ? "everybody's" : "your"} agents have asked. No SQL, filter value or row is kept.`;
  return [heading("Calls", lead, filters), list];
}

/** The trail holds ids, as it outlives names. */
async function namesById(seesAll) {
  if (!seesAll && !tools.has("list_databases")) {
    return new Map();
  }
  const {
    teams,
    databases,
    users = [],
    shares = [],
  } = await (seesAll ? adminTools.call("get_overview") : listDatabases());
  return new Map([...teams, ...databases, ...users, ...shares].map(({ id, name }) => [id, name]));
}

function nothingYet({ user, refused_only: refusedOnly }) {
  return user || refusedOnly
    ? empty("No call matches")
    : empty(
        "No agent has called yet",
        h(
          "p",
          "Give one ",
          h("a", { href: address("keys") }, "a key"),
          ", and its calls appear here as they end.",
        ),
      );
}

function summary(calls) {
  const times = calls.map(({ micros }) => micros).sort((left, right) => left - right);
  return facts({
    "Calls shown": grouped(calls.length),
    Refused: grouped(calls.filter(({ outcome }) => outcome !== "ok").length),
    "Median time": duration(times[Math.floor(times.length / 2)]),
    Slowest: duration(times.at(-1)),
  });
}

function callsTable(calls, names) {
  const subjects = ({ objects }) =>
    Object.values(objects)
      .map((each) => names.get(each) ?? each)
      .join(" / ");
  return table(
    [
      { title: "When", cell: ({ at }) => h("time", { datetime: at }, moment(at)) },
      {
        title: "Who",
        cell: ({ callerName, door }) => h("span.unbroken", callerName || "guest", h("small", door)),
      },
      { title: "Call", cell: ({ action }) => h("code.unbroken", action) },
      { title: "About", cell: (call) => subjects(call) && h("span.muted", subjects(call)) },
      { title: "Outcome", cell: ({ outcome }) => badge(words(outcome), outcome === "ok" ? "good" : "bad") },
      { title: "Rows", isNumeric: true, cell: ({ rows }) => grouped(rows ?? "") },
      { title: "Time", isNumeric: true, cell: ({ micros }) => duration(micros) },
    ],
    calls,
  );
}
