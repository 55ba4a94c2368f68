// Loading, empty and failed.

import { fill, h } from "../core/dom.js";
import { sentence } from "../core/format.js";
import { button } from "./fields.js";

const PASSING = ["busy", "timeout", "unreachable", "internal", "cancelled", "issuer_unavailable"];
const running = new WeakMap();

/**
 * Fills a place with what `draw(signal)` gives, or with why it failed. What is there stays, dimmed,
 * until then. A newer load of the same place cancels this one.
 */
export async function load(place, draw) {
  running.get(place)?.abort();
  const { signal } = running.set(place, new AbortController()).get(place);
  place.setAttribute("aria-busy", "true");
  if (!place.hasChildNodes()) {
    fill(place, h("div.loading", { role: "status", "aria-label": "Loading" }, h("i"), h("i"), h("i")));
  }
  let content;
  try {
    content = await draw(signal);
  } catch (error) {
    content = error.name !== "AbortError" && failure(error, () => load(place, draw));
  }
  if (!signal.aborted) {
    fill(place, content).removeAttribute("aria-busy");
  }
}

/** A new place, which starts to load. */
export function loaded(draw) {
  const place = h("div.stack");
  load(place, draw);
  return place;
}

export function empty(title, ...advice) {
  return h(
    "div.empty",
    h("h2", title),
    advice.map((part) => (typeof part === "string" ? h("p", part) : part)),
  );
}

export function failure(error, retry) {
  if (!error.code) {
    reportError(error);
  }
  return h(
    "div.notice.failure",
    { role: "alert" },
    h("div", h("strong", sentence(error.code ?? "The console failed")), h("p", error.message)),
    retry && PASSING.includes(error.code) && button("Try again", retry),
  );
}

export function warnings(messages = []) {
  return messages.map((message) => h("p.notice", message));
}
