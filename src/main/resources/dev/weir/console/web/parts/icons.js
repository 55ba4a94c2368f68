// Line icons, on a grid of 20.

import { svg } from "../core/dom.js";

const PATHS = {
  data: "M4 5c0-3 12-3 12 0s-12 3-12 0v10c0 3 12 3 12 0V5M4 10c0 3 12 3 12 0",
  ask: "M4 16v-5M8 16V5M12 16V9M16 16V3",
  datasets: "M3 6h7m4 0h3M3 14h3m4 0h7M10 6a2 2 0 104 0 2 2 0 10-4 0M6 14a2 2 0 104 0 2 2 0 10-4 0",
  grids: "M3 5l4.5-2 5 2L17 3v12l-4.5 2-5-2L3 17zM7.5 3v12M12.5 5v12",
  calls: "M2 10h3.5L8 4l4 12 2.5-6H18",
  teams:
    "M5 7a3 3 0 106 0 3 3 0 10-6 0M2.5 17c0-5.5 11-5.5 11 0M13.5 4.3a3 3 0 010 5.4M15.5 13.5c1.3.7 2 2 2 3.5",
  shares: "M10 12V3M6.5 6.5L10 3l3.5 3.5M4 11v4a2 2 0 002 2h8a2 2 0 002-2v-4",
  keys: "M3 13a4 4 0 108 0 4 4 0 10-8 0M10 10l7-7M14.5 5.5L17 8",
  table: "M3 4h14v12H3zM3 8h14M8 8v8",
  view: "M2 10c4-7 12-7 16 0-4 7-12 7-16 0M8 10a2 2 0 104 0 2 2 0 10-4 0",
  model: "M2 7.5h5v5H2zM13 3h5v5h-5zM13 12h5v5h-5zM7 10h3M13 5.5h-3v9h3",
  theme: "M3 10a7 7 0 1014 0 7 7 0 10-14 0M10 3v14M10 7h6M10 10h7M10 13h6",
  leave: "M8 3H5a1 1 0 00-1 1v12a1 1 0 001 1h3M9 10h8M14 7l3 3-3 3",
  close: "M5.5 5.5l9 9M14.5 5.5l-9 9",
};

export function icon(name) {
  return svg("svg.icon", { viewBox: "0 0 20 20", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
}
