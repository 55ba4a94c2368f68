// A dataset's parameters. A choice in one may change the options of those below it.

import { fill, h } from "../core/dom.js";
import { tools } from "../core/tools.js";
import { checkbox, field, group, input, refill, select } from "./fields.js";
import { failure } from "./states.js";

/** For each kind of widget: the selection that it comes with, and its controls. */
const KINDS = {
  single_select: {
    selection: (widget) => widget.selected_id,
    draw: (widget, value, choose) => {
      const options = widget.options.map(({ id, label }) => [id, label]);
      return labelled(
        widget,
        select(options, value, { name: widget.name, onchange: ({ target }) => choose(target.value) }),
      );
    },
  },
  multi_select: { selection: (widget) => widget.selected_ids, draw: manyOf },
  date: single((widget) => widget.selected_date, dateLimits),
  number: single((widget) => String(widget.selected_value), numberLimits),
  text: single(
    (widget) => widget.entered_text,
    (widget) => ({ type: widget.input_type }),
  ),
  date_range: range((widget) => [widget.selected_start_date, widget.selected_end_date], dateLimits),
  number_range: range(
    (widget) => [widget.selected_lower_value, widget.selected_upper_value].map(String),
    numberLimits,
  ),
  disabled: { selection: () => undefined, draw: () => null },
};

/** Calls `onChange` with the selections by name, at once and after each change. */
export function widgetPanel(dataset, initial, onChange) {
  const widgets = new Map();
  const selections = new Map();
  const controls = h("div.stack");
  const problem = h("div");
  let cascading = Promise.resolve();

  function adopt(widget) {
    widgets.set(widget.name, widget);
    selections.set(widget.name, KINDS[widget.widget_type].selection(widget));
  }

  function draw() {
    const drawn = [...widgets.values()].map((widget) =>
      KINDS[widget.widget_type].draw(widget, selections.get(widget.name), (value) => choose(widget, value)),
    );
    refill(controls, drawn);
  }

  async function cascade(name, value) {
    const request = { dataset, selected_ids: { [name]: value } };
    const { parameters } = await tools.call(tools.startingWith("get_dataset_parameters"), request, {
      exact: true,
    });
    parameters.filter((below) => below.name !== name && widgets.has(below.name)).forEach(adopt);
    draw();
  }

  /** Choices take effect in order, so that a slow cascade cannot undo a later one. */
  function choose(widget, value) {
    selections.set(widget.name, value);
    cascading = cascading
      .then(() => widget.trigger_refresh && cascade(widget.name, value))
      .then(report, (error) => fill(problem, error.name !== "AbortError" && failure(error)));
  }

  function report() {
    fill(problem);
    onChange(Object.fromEntries(selections));
  }

  initial.forEach(adopt);
  draw();
  report();
  return [controls, problem];
}

function labelled({ label, name, description }, control) {
  return field(label || name, control, description);
}

/** The ids stay in the order in which they were picked, which matters to some datasets. */
function manyOf(widget, value, choose) {
  const picked = new Set(value);
  const boxes = widget.options.map(({ id, label }) => {
    const onchange = () => choose([...(picked.delete(id) ? picked : picked.add(id))]);
    return checkbox(label, { name: widget.name, value: id, checked: picked.has(id), onchange });
  });
  return group(
    widget.label || widget.name,
    h("div.choices", boxes),
    widget.description && h("small", widget.description),
  );
}

function single(selection, limits) {
  const draw = (widget, value, choose) => {
    const attributes = {
      name: widget.name,
      ...limits(widget),
      onchange: ({ target }) => choose(target.value),
    };
    return labelled(
      widget,
      attributes.type === "textarea"
        ? h("textarea", attributes, value)
        : input(widget.name, { ...attributes, value }),
    );
  };
  return { selection, draw };
}

function range(selection, limits) {
  const draw = (widget, value, choose) => {
    const onchange = () => choose(ends.map((end) => end.value));
    const ends = ["From", "To"].map((end, index) =>
      input(`${widget.name}-${end}`, { ...limits(widget), value: value[index], "aria-label": end, onchange }),
    );
    return group(
      widget.label || widget.name,
      h("div.pair", ends),
      widget.description && h("small", widget.description),
    );
  };
  return { selection, draw };
}

function dateLimits(widget) {
  return { type: "date", min: widget.min_date, max: widget.max_date };
}

function numberLimits(widget) {
  return { type: "number", min: widget.min_value, max: widget.max_value, step: widget.increment };
}
