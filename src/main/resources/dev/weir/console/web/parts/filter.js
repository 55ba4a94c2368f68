// One filter of a question: `{field or metric, via, op, values}`.

import { fill, h } from "../core/dom.js";
import { fieldOf } from "../core/model.js";
import { tools } from "../core/tools.js";
import { input, select } from "./fields.js";

/** How each operator reads, and how many values it takes. */
const OPERATORS = new Map([
  ["=", { label: "is", takes: 1 }],
  ["!=", { label: "is not", takes: 1 }],
  ["<", { label: "is under", takes: 1 }],
  ["<=", { label: "is at most", takes: 1 }],
  [">", { label: "is over", takes: 1 }],
  [">=", { label: "is at least", takes: 1 }],
  ["between", { label: "is between", takes: 2 }],
  ["in", { label: "is one of", takes: Infinity }],
  ["not_in", { label: "is none of", takes: Infinity }],
  ["is_null", { label: "is missing", takes: 0 }],
  ["is_not_null", { label: "is present", takes: 0 }],
]);

const takes = ({ op }) => OPERATORS.get(op).takes;
const given = (filter) => filter.values.slice(0, takes(filter)).filter(Boolean);

export function isComplete(filter) {
  return given(filter).length >= (takes(filter) === Infinity ? 1 : takes(filter));
}

export function toRequest(filter) {
  const values = given(filter);
  return {
    ...filter,
    value: takes(filter) === 1 ? values[0] : undefined,
    values: takes(filter) > 1 ? values : undefined,
  };
}

/** The controls change `filter` in place, and then call `onChange`. */
export function filterControls(filter, { name, label, model, place, onChange }) {
  const described = filter.field && fieldOf(model, filter.field);
  const spellings = h("datalist", { id: `${name}-spellings` });
  const boxes = h("div.values");
  const pending = h("small", "Not applied until it has its values.");

  function valueBox(index) {
    return input(`${name}-value-${index}`, {
      type: described?.datatype === "Date" ? "date" : "text",
      value: filter.values[index],
      list: spellings.id,
      placeholder: "Value",
      "aria-label": `Value ${index + 1} of ${label}`,
      onfocus: () => described && !described.timeDimension && suggest(spellings, place, filter.field),
      oninput: () =>
        takes(filter) === Infinity &&
        index === boxes.children.length - 1 &&
        boxes.append(valueBox(index + 1)),
      onchange: ({ target }) => {
        filter.values[index] = target.value;
        changed();
      },
    });
  }

  function drawBoxes() {
    const length = takes(filter) === Infinity ? filter.values.length + 1 : takes(filter);
    fill(
      boxes,
      Array.from({ length }, (_, index) => valueBox(index)),
    );
    pending.hidden = isComplete(filter);
  }

  function changed() {
    pending.hidden = isComplete(filter);
    onChange();
  }

  const operator = select(
    [...OPERATORS].map(([op, { label: text }]) => [op, text]),
    filter.op,
    {
      name: `${name}-op`,
      "aria-label": `Comparison of ${label}`,
      onchange: ({ target }) => {
        filter.op = target.value;
        drawBoxes();
        changed();
      },
    },
  );
  drawBoxes();
  return [operator, boxes, spellings, pending];
}

/** Suggestions are a convenience: without them a value can still be typed. */
async function suggest(list, place, field) {
  if (!list.hasChildNodes()) {
    const limit = tools.argumentsOf("list_dimension_values").limit.maximum;
    const request = tools.call("list_dimension_values", { ...place, field, limit }, { exact: true });
    const { values } = await request.catch(() => ({ values: [] }));
    fill(
      list,
      values.map(({ value }) => value !== null && h("option", { value: String(value) })),
    );
  }
}
