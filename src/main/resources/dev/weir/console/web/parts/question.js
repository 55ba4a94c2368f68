// The controls with which a question is put together.

import { h } from "../core/dom.js";
import { knownUnit, words } from "../core/format.js";
import { dimensionsFor, fieldOf } from "../core/model.js";
import { tools } from "../core/tools.js";
import { checkbox, field, group, iconButton, refill, select } from "./fields.js";
import { filterControls, isComplete, toRequest } from "./filter.js";

/** Calls `onChange` with query_semantic_model's arguments, at once and after each change. */
export function questionBuilder(model, place, saved, onChange) {
  const question = {
    metrics: saved?.metrics ?? model.metrics.slice(0, 1).map(({ name }) => name),
    dimensions: saved?.dimensions ?? [],
    filters: (saved?.filters ?? []).map(({ value, values = [], ...rest }) => ({
      ...rest,
      values: value ? [value] : values,
    })),
    largest: saved?.order_by?.[0]?.name ?? "",
  };
  const element = h("div.stack");
  let asked;

  function report() {
    const { metrics, dimensions, filters, largest } = question;
    const request = {
      metrics,
      dimensions,
      filters: filters.filter(isComplete).map(toRequest),
      order_by: metrics.includes(largest) ? [{ name: largest, desc: true }] : undefined,
    };
    if (asked !== (asked = JSON.stringify(request))) {
      onChange(JSON.parse(asked));
    }
  }

  function change(changes) {
    Object.assign(question, changes);
    const context = { model, place, question, change, report };
    refill(
      element,
      metricsGroup(context),
      dimensionsGroup(context),
      filtersGroup(context),
      orderField(context),
    );
    report();
  }

  change({});
  return element;
}

function metricsGroup({ model, question: { metrics }, change }) {
  const boxes = model.metrics.map(({ name, unit, summary }) => {
    const checked = metrics.includes(name);
    const onchange = () => change({ metrics: checked ? without(metrics, name) : [...metrics, name] });
    const attributes = { name: "metric", value: name, title: summary, checked, onchange };
    return checkbox(words(name), attributes, knownUnit(unit));
  });
  return group("Metrics", h("div.choices", boxes));
}

function dimensionsGroup({ model, question: { metrics, dimensions }, change }) {
  const grains = tools.argumentsOf("query_semantic_model").dimensions.items.properties.grain.enum;
  const rows = dimensions.map((dimension, index) => {
    const onchange = ({ target }) =>
      change({ dimensions: dimensions.with(index, { ...dimension, grain: target.value || undefined }) });
    const grain =
      fieldOf(model, dimension.field)?.timeDimension &&
      select([["", "as stored"], ...grains], dimension.grain, {
        name: `grain-${index}`,
        "aria-label": `Period of ${dimension.field}`,
        onchange,
      });
    return clause(dimension, () => change({ dimensions: without(dimensions, dimension) }), grain);
  });
  const unused = dimensionsFor(model, metrics).filter(
    (each) => !dimensions.some((used) => labelOf(used) === labelOf(each)),
  );
  const add = (dimension) => {
    const grain = fieldOf(model, dimension.field)?.timeDimension ? "month" : undefined;
    change({ dimensions: [...dimensions, { ...dimension, grain }] });
  };
  return group("Group by", rows, adder("Add a dimension", unused, add));
}

function filtersGroup({ model, place, question: { metrics, filters }, change, report }) {
  const rows = filters.map((filter, index) =>
    clause(
      filter,
      () => change({ filters: without(filters, filter) }),
      null,
      filterControls(filter, {
        name: `filter-${index}`,
        label: labelOf(filter),
        model,
        place,
        onChange: report,
      }),
    ),
  );
  const subjects = [...dimensionsFor(model, metrics), ...model.metrics.map(({ name }) => ({ metric: name }))];
  const add = (subject) =>
    change({ filters: [...filters, { ...subject, op: subject.metric ? ">" : "=", values: [] }] });
  return group("Filters", rows, adder("Add a filter", subjects, add));
}

function orderField({ question: { metrics, dimensions, largest }, change }) {
  const options = [["", "By dimension"], ...metrics.map((name) => [name, `Largest ${words(name)} first`])];
  const onchange = ({ target }) => change({ largest: target.value });
  return dimensions.length > 0 && field("Order", select(options, largest, { name: "order", onchange }));
}

function clause(subject, remove, beside, below) {
  const label = labelOf(subject);
  const breakable = label.split(/(?<=[._])/).map((part) => [part, h("wbr")]);
  return h(
    "div.clause",
    h("div.row", h("span", breakable), beside, iconButton("close", `Remove ${label}`, remove)),
    below,
  );
}

function adder(label, subjects, add) {
  const options = [["", `${label}…`], ...subjects.map((subject, index) => [String(index), labelOf(subject)])];
  const onchange = ({ target }) => add(subjects[target.value]);
  return select(options, "", { class: "adder", name: label, "aria-label": label, onchange });
}

function labelOf({ field: name, metric, via }) {
  return metric ?? (via ? `${name} via ${via.join(", ")}` : name);
}

function without(items, unwanted) {
  return items.filter((item) => item !== unwanted);
}
