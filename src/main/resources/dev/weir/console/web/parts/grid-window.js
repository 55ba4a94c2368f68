// The controls that choose which cells of a grid are read.

import { MOST_READ } from "../core/cells.js";
import { h } from "../core/dom.js";
import { field, group, input, select } from "./fields.js";

const EDGES = { lon_min: "West", lon_max: "East", lat_min: "South", lat_max: "North" };

/** Gives the `fields`, and `read()` for the arguments `time`, `select` and `bbox`. */
export function gridWindow({ dimensions = [], extent, time_range: times }) {
  const ends =
    times &&
    ["min", "max"].map((end) =>
      input(`time-${end}`, { value: times.max, "aria-label": end === "min" ? "From" : "To" }),
    );
  const levels = dimensions
    .filter(({ role }) => role === "other")
    .map(({ name, values, first }) =>
      values ? select(values.map(String), null, { name }) : input(name, { value: first }),
    );
  const box = extent && firstBox(extent, dimensions);
  const edges = Object.entries(extent ? EDGES : {}).map(([name, label]) =>
    input(name, {
      type: "number",
      step: "any",
      value: rounded(box[name]),
      "aria-label": label,
      title: label,
    }),
  );

  const fields = [
    ends && group("Time", ends, h("small", `From ${times.min} to ${times.max}. The map shows the mean.`)),
    levels.map((control) => field(control.name, control)),
    extent &&
      group(
        "Box of the map",
        h("div.pair", edges),
        h(
          "small",
          "West and east, south and north, in degrees.",
          box !== extent && " This grid is large, so the map starts with its middle.",
        ),
      ),
  ];

  function read() {
    const isNarrowed = box !== extent || edges.some(({ value, defaultValue }) => value !== defaultValue);
    return {
      time: ends && { min: ends[0].value || undefined, max: ends[1].value || undefined },
      select:
        levels.length > 0
          ? Object.fromEntries(levels.map(({ name, value }) => [name, coordinate(value)]))
          : undefined,
      bbox: isNarrowed
        ? Object.fromEntries(edges.map(({ name, valueAsNumber }) => [name, valueAsNumber]))
        : undefined,
    };
  }

  return { fields, read };
}

/** The whole grid if a map can read it, and else its middle. */
function firstBox(extent, dimensions) {
  const plane = dimensions.filter(({ role }) => role === "x" || role === "y");
  const cells = plane.reduce((product, { size }) => product * size, 1);
  if (cells <= MOST_READ) {
    return extent;
  }
  // A box of degrees takes in more of a projected grid than its share, so this leaves room.
  const margin = (1 - Math.sqrt(MOST_READ / cells) / 2) / 2;
  const middle = (axis) => {
    const [low, high] = [extent[`${axis}_min`], extent[`${axis}_max`]];
    const cut = (high - low) * margin;
    return { [`${axis}_min`]: low + cut, [`${axis}_max`]: high - cut };
  };
  return { ...middle("lon"), ...middle("lat") };
}

function rounded(degrees) {
  return Number(degrees.toFixed(5));
}

function coordinate(text) {
  return String(Number(text)) === text ? Number(text) : text;
}
