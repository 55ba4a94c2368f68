// A grid on a map, and its statistics inside polygons.

import { mapCells } from "../core/cells.js";
import { h } from "../core/dom.js";
import { count, sentence } from "../core/format.js";
import { go } from "../core/route.js";
import { tools } from "../core/tools.js";
import { picture } from "../parts/chart.js";
import { exportButtons } from "../parts/export.js";
import { field, select } from "../parts/fields.js";
import { gridWindow } from "../parts/grid-window.js";
import { card, facts, heading, snippet } from "../parts/layout.js";
import { empty, load, loaded, warnings } from "../parts/states.js";
import { rowsTable } from "../parts/table.js";

const GRID_FORMATS = ["zarr", "geotiff", "netcdf", "stac"];
const STATISTICS = ["mean", "max", "min", "sum", "median", "count"];
const SHOWN_ROWS = 200;

export async function gridsPage(query) {
  const title = heading("Grids", "Rasters on a map, and their statistics inside your polygons.");
  const { files, reason } = await listFiles();
  const paths = (isGrid) =>
    files.filter(({ format }) => GRID_FORMATS.includes(format) === isGrid).map(({ path }) => path);
  const uri = query.get("uri") ?? paths(true)[0];
  if (!uri) {
    const advice = reason ?? "Put a Zarr, GeoTIFF or NetCDF-4 file in the folder that Weir may read.";
    return [
      title,
      empty("There is no grid to show", advice, reason && snippet("weir serve --allow-path FOLDER")),
    ];
  }
  const choice = select([...new Set([...paths(true), uri])], uri, {
    onchange: ({ target }) => go("grids", { uri: target.value }),
  });
  const answer = h("div.stack");
  const controls = loaded(() => gridControls(uri, query.get("asset"), paths(false), answer));
  return [title, h("div.workbench", h("section.card.panel", field("Grid", choice), controls), answer)];
}

async function listFiles() {
  try {
    return await tools.call("list_files", { limit: 2000 });
  } catch (error) {
    if (error.code === "forbidden") {
      return { files: [], reason: "Over HTTP, Weir reads no files until its operator names a folder." };
    }
    throw error;
  }
}

async function gridControls(uri, wanted, polygonFiles, answer) {
  const { metadata } = await tools.call("describe_dataset", { uri });
  const grid =
    metadata.find(({ name }) => name === wanted) ?? metadata.find(({ extent }) => extent) ?? metadata[0];
  const asset = metadata.length > 1 ? grid.name : undefined;
  const cells = gridWindow(grid);
  const zones = zoneControls(polygonFiles);
  const show = () =>
    load(answer, (signal) => results(grid, { uri, asset, ...cells.read() }, zones.read(), signal));
  show();
  return [
    asset &&
      field(
        "Variable",
        select(
          metadata.map(({ name }) => name),
          asset,
          { onchange: ({ target }) => go("grids", { uri, asset: target.value }) },
        ),
      ),
    h("div.stack", { onchange: show }, zones.fields, cells.fields),
  ];
}

function zoneControls(files) {
  const conventions = tools.argumentsOf("zonal_stats").convention.enum;
  const polygons = select([["", "None"], ...files], "");
  const metric = select(
    STATISTICS.map((name) => [name, sentence(name)]),
    "mean",
  );
  const convention = select(
    conventions.map((name) => [name, sentence(name)]),
    "area_weighted",
  );
  const details = h(
    "div.stack",
    { hidden: true },
    field("Statistic", metric),
    field("Cells that count", convention),
  );
  polygons.addEventListener("change", () => (details.hidden = !polygons.value));
  return {
    fields: [
      field("Polygons", polygons, files.length === 0 && "There is no polygon file in the readable folder."),
      details,
    ],
    read: () =>
      polygons.value && { polygons: polygons.value, metrics: [metric.value], convention: convention.value },
  };
}

/** The two maps load, and fail, each by itself. */
function results(grid, window, zones, signal) {
  const { uri, asset, time, select: levels } = window;
  const request = {
    grid_uri: uri,
    asset,
    time,
    select: levels,
    ...zones,
    keep_geometry: true,
    limit: SHOWN_ROWS,
  };
  const zonal = zones && tools.call("zonal_stats", request, { signal, exact: true });
  const areas =
    zones &&
    zonal.then(({ table_handle: name }) =>
      tools.call("show_chart", { name, kind: "choropleth", color: zones.metrics[0] }, { signal }),
    );
  const canDraw = tools.has("show_chart");
  return [
    facts({
      Cells: grid.dimensions?.map(({ size }) => size).join(" × "),
      Type: grid.data_type,
      Unit: grid.units,
      Coordinates: grid.crs,
    }),
    warnings(grid.warnings),
    canDraw &&
      h(
        "div.maps",
        loaded(() => cellsCard(grid, window, areas, signal)),
        zones && loaded(() => areasCard(areas)),
      ),
    zones && loaded(async () => zonalCard(await zonal)),
  ];
}

async function cellsCard(grid, window, areas, signal) {
  const { handle, chart } = await mapCells(grid, window, signal);
  // Polygons come in degrees, so their outlines fit no other grid.
  const outlines = areas && chart.keys[0].column === "lon" ? await areas.catch(() => undefined) : undefined;
  return h(
    "section.card",
    h("div.chart", await picture(chart, { outlines })),
    h("footer", exportButtons(handle)),
  );
}

async function areasCard(areas) {
  return h("section.card", h("div.chart", await picture(await areas)));
}

function zonalCard({ columns, rows, row_count: total, truncated, warnings: notes, table_handle: handle }) {
  const cells = rows.map((row) => columns.map((name) => row[name]));
  const footer = h(
    "footer",
    truncated ? `The first ${rows.length} of ${count(total, "polygon")}.` : `${count(total, "polygon")}.`,
  );
  return [
    warnings(notes),
    card(
      "By polygon",
      [
        rowsTable(
          columns.map((label) => ({ label })),
          cells,
        ),
        footer,
      ],
      exportButtons(handle),
    ),
  ];
}
