// Asks a model a question, as an agent would.

import { allObjects, listDatabases } from "../core/catalog.js";
import { h } from "../core/dom.js";
import { count, dotted, moment } from "../core/format.js";
import { describeModel } from "../core/model.js";
import { address, objectIn, remember } from "../core/route.js";
import { tools } from "../core/tools.js";
import { chartCard } from "../parts/chart.js";
import { exportButtons } from "../parts/export.js";
import { field, select } from "../parts/fields.js";
import { heading, snippet } from "../parts/layout.js";
import { questionBuilder } from "../parts/question.js";
import { empty, load, warnings } from "../parts/states.js";
import { rowsTable } from "../parts/table.js";
import { tabs } from "../parts/tabs.js";

const QUERY = "query_semantic_model";

export async function askPage(query) {
  const title = heading("Ask", "Pick metrics and dimensions. Your agents get the same answer.");
  const { models, problems } = await findModels();
  const object = query.has("name") ? objectIn(query) : models[0]?.object;
  if (!object) {
    const advice = "A model names the metrics that can be asked for. Weir can draft one from your tables.";
    return [
      title,
      warnings(problems),
      empty("There is no model yet", advice, snippet("weir draft --publish")),
    ];
  }
  const model = await describeModel(object);
  const place = { database: object.database, namespace: object.namespace, model: object.name };
  const answer = h("div.stack");
  const builder = questionBuilder(model, place, JSON.parse(query.get("question")), (question) => {
    remember("ask", { ...object, question: JSON.stringify(question) });
    load(answer, (signal) => ask({ ...question, ...place }, signal));
  });
  const choice = select(
    models.map((each) => [address("ask", each.object), each.label]),
    address("ask", object),
    {
      onchange: ({ target }) => (location.hash = target.value),
    },
  );
  return [
    title,
    warnings(problems),
    h("div.workbench", h("section.card.panel", field("Model", choice), builder), answer),
  ];
}

/** A database that fails, such as an attached one that is down, does not hide the others. */
async function findModels() {
  const problems = [];
  const { databases } = await listDatabases();
  const found = await Promise.all(
    databases.map(async ({ id, name, environment }) => {
      const objects = await allObjects(id).catch((error) => {
        problems.push(`The models of ${name} are not listed. ${error.message}`);
        return [];
      });
      const hasNamesake = databases.some((other) => other.name === name && other.id !== id);
      const home = hasNamesake ? `${name} (${environment})` : name;
      return objects.flatMap(({ kind, ...object }) =>
        kind === "model" ? { object, label: `${home} / ${dotted(object)}` } : [],
      );
    }),
  );
  return { models: found.flat(), problems };
}

async function ask(request, signal) {
  if (request.metrics.length === 0) {
    return empty("Pick a metric", "Then group it by a dimension to see a chart.");
  }
  const answer = await tools.call(
    QUERY,
    { ...request, limit: tools.argumentsOf(QUERY).limit.maximum },
    { signal, exact: true },
  );
  const columns = answer.columns.map((column) => ({ ...column, isAmount: column.kind !== "dimension" }));
  const { rows, table_handle: handle } = answer;
  const extent = answer.truncated
    ? `The first ${count(rows.length, "row")}. An export has them all.`
    : `${count(rows.length, "row")}.`;
  const footer = h("footer", extent, answer.dataAsOf && ` Data as of ${moment(answer.dataAsOf)}.`);
  return [
    warnings(answer.warnings),
    rows.length > 0 && columns.some(({ isAmount }) => !isAmount) && chartCard(handle, columns),
    tabs(
      {
        Table: () => [
          rows.length > 0 ? rowsTable(columns, rows) : empty("No rows match", "Loosen a filter."),
          footer,
        ],
        SQL: answer.sql && (() => sql(answer)),
        "Tool call": () => h("div.padded", snippet(`${QUERY} ${JSON.stringify(request, null, 2)}`)),
      },
      exportButtons(handle),
    ),
  ];
}

function sql({ sql: text, params }) {
  const values = params.length > 0 && h("p.muted", "With the values ", h("code", params.join(", ")));
  return h("div.padded.stack", snippet(text), values);
}
