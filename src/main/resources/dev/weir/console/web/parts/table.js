// Tables.

import { ExactNumber } from "../core/api.js";
import { h } from "../core/dom.js";
import { grouped, knownUnit } from "../core/format.js";

const NUMERAL = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;

/** A list of things. Each column is `{title, cell(item), isNumeric}`. */
export function table(columns, items) {
  const align = ({ isNumeric }) => ({ class: isNumeric && "numeric" });
  const titles = columns.map((column) => h("th", { scope: "col", ...align(column) }, column.title));
  const row = (item) =>
    h(
      "tr",
      columns.map((column) =>
        h(
          "td",
          { ...align(column), "data-title": typeof column.title === "string" && column.title },
          column.cell(item),
        ),
      ),
    );
  return h("div.table", { tabindex: 0 }, h("table", h("thead", h("tr", titles)), h("tbody", items.map(row))));
}

/** The last column of a list, with the buttons that act on an item. */
export function actionColumn(buttons) {
  return { title: h("span.unseen", "Actions"), cell: (item) => h("div.row.actions", buttons(item)) };
}

/** An answer's rows, with every digit that they came with. Each column is `{label, unit, isAmount}`. */
export function rowsTable(columns, rows) {
  const element = table(
    columns.map(({ label, unit, isAmount }, index) => ({
      title: [label, knownUnit(unit) && h("small", unit)],
      isNumeric: isNumeric(rows, index),
      cell: (row) => value(row[index], isAmount),
    })),
    rows,
  );
  element.classList.add("rows");
  return element;
}

/** Whether a column holds numbers alone. Decimals may come as text. */
export function isNumeric(rows, index) {
  const known = rows.map((row) => row[index]).filter((cell) => cell !== null);
  return known.length > 0 && known.every((cell) => NUMERAL.test(text(cell)));
}

function value(cell, isAmount) {
  if (cell === null) {
    return h("span.null", "null");
  }
  return isAmount ? grouped(text(cell)) : text(cell);
}

function text(cell) {
  return typeof cell === "object" && !(cell instanceof ExactNumber)
    ? JSON.stringify(cell, (_, part) => (part instanceof ExactNumber ? JSON.rawJSON(part.text) : part))
    : String(cell);
}
