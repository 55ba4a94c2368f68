// Runs a dataset of the workspace's project.

import { h } from "../core/dom.js";
import { grouped } from "../core/format.js";
import { go } from "../core/route.js";
import { tools } from "../core/tools.js";
import { chartCard } from "../parts/chart.js";
import { exportButtons } from "../parts/export.js";
import { button, field, select } from "../parts/fields.js";
import { card, heading } from "../parts/layout.js";
import { empty, load, warnings } from "../parts/states.js";
import { isNumeric, rowsTable } from "../parts/table.js";
import { widgetPanel } from "../parts/widgets.js";

const PAGE_ROWS = 100;
const IDENTIFIER = /(^|_)id$/i;
const ROW_NUMBER = "_row_num";

export async function datasetsPage(query) {
  const title = heading("Datasets", "Prepared reports, with the choices that their authors allow.");
  const catalogTool = tools.startingWith("get_data_catalog");
  const catalog = catalogTool ? await tools.call(catalogTool, {}, { exact: true }) : { datasets: [] };
  if (catalog.datasets.length === 0) {
    return [
      title,
      empty(
        "There is no dataset for you",
        "Datasets come from a squirrels.yml in the workspace, and each asks for an access level.",
      ),
    ];
  }
  const dataset = catalog.datasets.find(({ name }) => name === query.get("name")) ?? catalog.datasets[0];
  const answer = h("div.stack");
  const widgets = dataset.parameters.map((name) => catalog.parameters.find((widget) => widget.name === name));
  const panel = widgetPanel(dataset.name, widgets, (parameters) =>
    load(answer, (signal) => run(dataset, { dataset: dataset.name, parameters }, signal)),
  );
  const choice = select(
    catalog.datasets.map(({ name, label }) => [name, label || name]),
    dataset.name,
    {
      onchange: ({ target }) => go("datasets", { name: target.value }),
    },
  );
  return [
    title,
    warnings(catalog.warnings),
    h("div.workbench", h("section.card.panel", field("Dataset", choice, dataset.description), panel), answer),
  ];
}

async function run(dataset, request, signal) {
  const tool = tools.startingWith("get_dataset_results");
  const limit = Math.min(PAGE_ROWS, tools.argumentsOf(tool).limit.maximum);
  const fetchPage = (offset) => tools.call(tool, { ...request, offset, limit }, { signal, exact: true });
  const first = await fetchPage(0);
  if (first.total_num_rows === 0) {
    return [warnings(first.warnings), empty("No rows match", "Try other choices.")];
  }
  const { fields } = first.schema;
  const isShown = (_, index) => fields[index].name !== ROW_NUMBER;
  const columns = fields
    .map(({ name, category }, index) => ({
      name,
      label: name,
      isAmount: category !== "dimension" && !IDENTIFIER.test(name) && isNumeric(first.data, index),
    }))
    .filter(isShown);
  const titles = fields
    .map(({ name, category }) => ({ label: name, isAmount: category === "measure" }))
    .filter(isShown);

  function page(offset, { data, total_num_rows: total }) {
    const end = offset + data.length;
    const turn = (label, to) => button(label, () => load(rows, async () => page(to, await fetchPage(to))));
    return [
      rowsTable(
        titles,
        data.map((row) => row.filter(isShown)),
      ),
      h(
        "footer",
        `Rows ${grouped(offset + 1)} to ${grouped(end)} of ${grouped(total)}.`,
        h("div.row", offset > 0 && turn("Previous", offset - limit), end < total && turn("Next", end)),
      ),
    ];
  }

  const rows = h("div", page(0, first));
  return [
    warnings(first.warnings),
    columns.length > 1 && columns.some(({ isAmount }) => isAmount) && chartCard(first.table_handle, columns),
    card(dataset.label || dataset.name, rows, exportButtons(first.table_handle)),
  ];
}
