// One semantic model.

import { h } from "../core/dom.js";
import { dotted } from "../core/format.js";
import { describeModel } from "../core/model.js";
import { address, objectIn } from "../core/route.js";
import { diagram } from "../parts/diagram.js";
import { badge, card, heading, trail } from "../parts/layout.js";
import { empty, warnings } from "../parts/states.js";
import { table } from "../parts/table.js";
import { tabs } from "../parts/tabs.js";

export async function modelPage(query) {
  const object = objectIn(query);
  const model = await describeModel(object);
  return [
    trail(object, "model"),
    heading(
      object.name,
      model.description,
      h("a.button.primary", { href: address("ask", object) }, "Ask a question"),
    ),
    warnings(model.problems),
    model.datasets.length > 0 &&
      card("Relationships", diagram(model), h("small", "Each line leads from many rows to one")),
    tabs({
      Metrics: () => metricsTable(model),
      Fields: () => fieldsTable(model),
      Tables: () => datasetsTable(model, object.database),
      Instructions: () => instructions(model),
    }),
  ];
}

function metricsTable({ metrics }) {
  return table(
    [
      { title: "Metric", cell: ({ name }) => h("strong", name) },
      { title: "Meaning", cell: ({ summary }) => summary },
      { title: "Unit", cell: ({ unit }) => unit },
      { title: "Formula", cell: ({ expression }) => h("code", expression) },
    ],
    metrics,
  );
}

function fieldsTable({ datasets }) {
  return table(
    [
      { title: "Dataset", cell: ({ dataset }) => dataset },
      { title: "Field", cell: ({ name }) => h("strong", name) },
      { title: "Meaning", cell: ({ summary }) => summary },
      { title: "Use", cell: (field) => field.dimension && badge(field.timeDimension ? "time" : "dimension") },
    ],
    datasets.flatMap(({ name, fields }) => fields.map((field) => ({ dataset: name, ...field }))),
  );
}

function datasetsTable({ datasets }, database) {
  const link = (source) => h("a", { href: address("table", { database, ...source }) }, dotted(source));
  return table(
    [
      { title: "Dataset", cell: ({ name }) => h("strong", name) },
      { title: "Meaning", cell: ({ description }) => description },
      { title: "Table", cell: (dataset) => dataset.table && link(dataset.table) },
    ],
    datasets,
  );
}

function instructions({ aiContext }) {
  return aiContext.length === 0
    ? empty("This model gives agents no instructions")
    : h(
        "div.padded.stack",
        aiContext.map(({ label, value }) => h("div", h("h3", label), h("p.prose", value))),
      );
}
