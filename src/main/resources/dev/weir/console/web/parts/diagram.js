// Draws a model's datasets and relationships, with the many on the left of the one.

import { h, svg } from "../core/dom.js";

const BOX = { width: 200, head: 36, line: 24, foot: 6 };
const GAP = { across: 150, down: 28, edge: 44 };
const SMALLEST_SCALE = 0.55;
const LONGEST_LABEL = 22;

export function diagram({ datasets, relationships }) {
  const boxes = new Map(datasets.map((dataset) => [dataset.name, boxFor(dataset, relationships)]));
  const joins = relationships.filter(({ from, to }) => boxes.has(from) && boxes.has(to));
  const { width, height } = arrange(boxes, joins);
  const told = joins.map(({ from, to }) => `Many ${from} to one ${to}.`).join(" ");
  const picture = svg(
    "svg",
    {
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": told || "No relationships",
    },
    joins.map((join) => drawJoin(join, boxes)),
    [...boxes.values()].map(drawBox),
  );
  picture.style.minWidth = `${width * SMALLEST_SCALE}px`;
  return h("div.diagram", { tabindex: 0 }, picture);
}

/** A box lists the dataset's key, and the columns by which it is joined. */
function boxFor({ name, primaryKey }, relationships) {
  const joined = relationships.flatMap(({ from, to, fromColumns, toColumns }) => [
    ...(to === name ? toColumns : []),
    ...(from === name ? fromColumns : []),
  ]);
  const lines = [...new Set([...primaryKey, ...joined])];
  const height = BOX.head + (lines.length > 0 ? lines.length * BOX.line + BOX.foot : 0);
  return { name, primaryKey, lines, height, rank: 0 };
}

/** Gives each box its place, and returns the size of the whole. */
function arrange(boxes, joins) {
  rank(boxes, joins);
  const ranks = Map.groupBy(boxes.values(), (box) => box.rank);
  const columns = [...ranks.keys()].sort((left, right) => left - right).map((each) => ranks.get(each));
  const heightOf = (column) => column.reduce((sum, box) => sum + box.height + GAP.down, -GAP.down);
  const height = Math.max(0, ...columns.map(heightOf)) + 2 * GAP.down;
  columns.forEach((column, index) => {
    let y = (height - heightOf(column)) / 2;
    for (const box of column) {
      Object.assign(box, { x: GAP.edge + index * (BOX.width + GAP.across), y });
      y += box.height + GAP.down;
    }
  });
  return { width: columns.length * (BOX.width + GAP.across) - GAP.across + 2 * GAP.edge, height };
}

/** Moves each box to the right of those that refer to it. The rounds are counted, as joins may form a loop. */
function rank(boxes, joins) {
  for (let round = 0; round < boxes.size; round++) {
    for (const { from, to } of joins.filter((join) => join.from !== join.to)) {
      boxes.get(to).rank = Math.max(boxes.get(to).rank, boxes.get(from).rank + 1);
    }
  }
}

function lineY(box, column) {
  return BOX.head + (box.lines.indexOf(column) + 0.5) * BOX.line + 2;
}

function drawBox(box) {
  const lines = box.lines.map((column) => [
    svg("text.column", { x: 14, y: lineY(box, column) }, label(column)),
    box.primaryKey.includes(column) && svg("text.key", { x: BOX.width - 12, y: lineY(box, column) }, "key"),
  ]);
  return svg(
    "g.box",
    { transform: `translate(${box.x} ${box.y})` },
    svg("rect", { width: BOX.width, height: box.height, rx: 8 }),
    box.lines.length > 0 && svg("path", { d: `M0 ${BOX.head}h${BOX.width}` }),
    svg("text.name", { x: 14, y: BOX.head / 2 + 1 }, label(box.name)),
    lines,
  );
}

/** A curve, with a crow's foot at the many and a bar at the one. */
function drawJoin({ name, from, to, fromColumns, toColumns }, boxes) {
  const [many, one] = [boxes.get(from), boxes.get(to)];
  const [x1, y1] = [many.x + BOX.width, many.y + lineY(many, fromColumns[0])];
  const isForward = one.x > many.x;
  const [x2, y2] = [isForward ? one.x : one.x + BOX.width, one.y + lineY(one, toColumns[0])];
  const [lead, bend] = isForward ? [-14, GAP.across / 2] : [14, GAP.edge];
  const curve = `M${x1} ${y1}h14C${x1 + bend} ${y1} ${x2 + Math.sign(lead) * bend} ${y2} ${x2 + lead} ${y2}H${x2}`;
  const ends = `M${x1} ${y1 - 5}l10 5l-10 5M${x2 + lead * 0.6} ${y2 - 5}v10`;
  return svg("path.join", { d: curve + ends }, svg("title", name));
}

function label(text) {
  const letters = [...text];
  return letters.length > LONGEST_LABEL
    ? [`${letters.slice(0, LONGEST_LABEL - 1).join("")}…`, svg("title", text)]
    : text;
}
