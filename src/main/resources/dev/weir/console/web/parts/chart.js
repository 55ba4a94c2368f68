// Charts and maps: show_chart's answers, drawn by the code that agents' hosts use.

import { h } from "../core/dom.js";
import { tools } from "../core/tools.js";
import { select } from "./fields.js";
import { card } from "./layout.js";
import { load } from "./states.js";

const KINDS = [
  ["", "Automatic"],
  ["bar", "Bars"],
  ["line", "Lines"],
  ["scatter", "Scatter"],
  ["heatmap", "Heat map"],
];

/** The element for an answer of show_chart. See charts.js for the options. */
export async function picture(answer, options) {
  const { draw } = await import("../charts.js");
  const element = h("div");
  // It has a width only once it is on the page.
  const arrival = new ResizeObserver(() => {
    arrival.disconnect();
    requestAnimationFrame(() => draw(element, answer, options));
  });
  arrival.observe(element);
  return element;
}

/** A chart of a handle, with a choice of its kind and its value. Each column is `{name, label, isAmount}`. */
export function chartCard(handle, columns) {
  if (!handle || !tools.has("show_chart")) {
    return null;
  }
  const place = h("div.chart");
  const amounts = columns.filter(({ isAmount }) => isAmount).map(({ name, label }) => [name, label]);
  const value = select(amounts, null, {
    "aria-label": "Value to draw",
    hidden: amounts.length < 2,
    onchange: show,
  });
  const kind = select(KINDS, "", { "aria-label": "Kind of chart", onchange: show });

  function show() {
    const request = {
      name: handle,
      kind: kind.value || undefined,
      [kind.value === "heatmap" ? "color" : "y"]: value.value,
    };
    load(place, async (signal) => picture(await tools.call("show_chart", request, { signal })));
  }

  show();
  return card("Chart", place, value, kind);
}
