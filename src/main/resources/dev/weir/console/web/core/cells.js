// Makes a window of a grid into a table that can be drawn.

import { Refusal } from "./api.js";
import { grouped } from "./format.js";
import { tools } from "./tools.js";

/** Opening a page should not start minutes of work. */
export const MOST_READ = 1_000_000;
const LONGEST_SIDE = 160;

/**
 * Gives `handle` for the cells as they are, and `chart`, show_chart's answer. On a long side, that
 * has the means of blocks of cells, and its title says so.
 */
export async function mapCells(grid, request, signal) {
  const call = (tool, values) => tools.call(tool, values, { signal });
  const { estimate } = await call("estimate_cost", request);
  const cells = estimate.reduce((sum, each) => sum + Number(each.total_cells), 0);
  if (cells > MOST_READ) {
    throw new Refusal(
      "too_large",
      `This is ${grouped(cells)} cells, and a map reads ${grouped(MOST_READ)} at most. Narrow the box or the time.`,
    );
  }
  const { table_handle: handle } = await call("read_region", { ...request, limit: 0 });
  const [x, y] = ["x", "y"].map((role) =>
    quoted(grid.dimensions.find((dimension) => dimension.role === role).name),
  );
  const sides = await call("run_sql", {
    sql: `SELECT count(DISTINCT ${x}) AS x, count(DISTINCT ${y}) AS y FROM ${handle}`,
  });
  const block = Math.max(1, Math.ceil(Math.max(sides.rows[0].x, sides.rows[0].y) / LONGEST_SIDE));
  const blocks = await call("run_sql", { sql: blockMeans(handle, x, y, block), limit: 0 });
  const title = block > 1 ? `Means of ${block} × ${block} cells` : "Cells";
  const chart = await call("show_chart", {
    name: blocks.table_handle,
    kind: "heatmap",
    color: "value",
    title,
    unit: grid.units?.slice(0, 40),
  });
  return { handle, chart };
}

function blockMeans(handle, x, y, block) {
  const axis = (name) => `
    (SELECT cell, avg(cell) OVER (PARTITION BY block) AS centre
     FROM (SELECT cell, (row_number() OVER (ORDER BY cell) - 1) // ${block} AS block
           FROM (SELECT DISTINCT ${name} AS cell FROM ${handle})))`;
  const [east, north] = x === '"lon"' ? ["lon", "lat"] : ["x", "y"];
  return `
    SELECT across.centre AS ${east}, down.centre AS ${north}, avg(cells.value) AS value
    FROM ${handle} AS cells
    JOIN ${axis(x)} AS across ON across.cell = cells.${x}
    JOIN ${axis(y)} AS down ON down.cell = cells.${y}
    GROUP BY ALL`;
}

function quoted(name) {
  return `"${name.replaceAll('"', '""')}"`;
}
