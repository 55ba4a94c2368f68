// The pieces of which pages are made.

import { h } from "../core/dom.js";
import { address } from "../core/route.js";
import { button } from "./fields.js";

export function heading(title, lead, ...actions) {
  return h("header.heading", h("div", h("h1", title), lead && h("p", lead)), h("div.row", actions));
}

/** The way back from a table, view or model. */
export function trail({ namespace }, kind) {
  return h(
    "p.trail",
    h("a", { href: address("data") }, "Data"),
    h("span", namespace.join(".")),
    h("span", kind),
  );
}

export function card(title, content, ...actions) {
  return h("section.card", h("header", h("h2", title), h("div.row", actions)), content);
}

/** `tone` is "good", "bad" or nothing. */
export function badge(text, tone) {
  return h("span.badge", { "data-tone": tone }, text);
}

export function facts(pairs) {
  const known = Object.entries(pairs).filter(([, value]) => value);
  return h(
    "dl.facts",
    known.map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );
}

/** Text to be copied. A page on plain HTTP has no clipboard, and selects it instead. */
export function snippet(text) {
  const code = h("pre", { tabindex: 0 }, text);
  const copy = button("Copy", async () => {
    getSelection().selectAllChildren(code);
    await navigator.clipboard?.writeText(text);
    copy.textContent = navigator.clipboard ? "Copied" : "Selected";
  });
  return h("div.snippet", code, copy);
}
