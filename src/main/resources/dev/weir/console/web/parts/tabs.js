// Tabs, which the arrow keys move between.

import { fill, h } from "../core/dom.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

/** `panels` is `{title: draw}`. A panel is drawn when it is first shown. */
export function tabs(panels, ...actions) {
  const entries = Object.entries(panels).filter(([, draw]) => draw);
  const drawn = [];
  const panel = h("div", { role: "tabpanel" });
  const buttons = entries.map(([title], index) =>
    h(
      "button",
      { type: "button", role: "tab", onclick: () => show(index), onkeydown: (event) => move(event, index) },
      title,
    ),
  );

  function show(shown) {
    buttons.forEach((button, index) => {
      button.setAttribute("aria-selected", index === shown);
      button.tabIndex = index === shown ? 0 : -1;
    });
    const [title, draw] = entries[shown];
    panel.setAttribute("aria-label", title);
    fill(panel, (drawn[shown] ??= draw()));
  }

  function move({ key }, from) {
    if (key in STEPS) {
      const to = (from + STEPS[key] + buttons.length) % buttons.length;
      show(to);
      buttons[to].focus();
    }
  }

  show(0);
  return h(
    "section.card",
    h("header.tabs", h("div", { role: "tablist" }, buttons), h("div.row", actions)),
    panel,
  );
}
