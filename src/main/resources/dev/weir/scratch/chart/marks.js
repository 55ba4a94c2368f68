// The five kinds of chart. It follows D3 in one module. Colours are CSS, so a change of theme needs no redrawing.
//
// Each kind takes the svg and a chart (see `prepare`), and gives its height and `at(point)`, where a point's mark is.

const SHADES = 48;
const PLOT_HEIGHT = 300;
const TALLEST_MAP = 440;
const LETTER_WIDTH = 7;

const named = (value) => (value === null ? '(none)' : String(value));
const titleOf = (axis) => (axis.unit ? `${axis.label} (${axis.unit})` : axis.label);
const widthOf = (labels) => LETTER_WIDTH * (d3.max(labels, (label) => label.length) ?? 0);

function shortened(text, width) {
  const letters = [...text];
  const room = Math.max(2, Math.floor(width / LETTER_WIDTH));
  return letters.length > room ? `${letters.slice(0, room - 1).join('')}…` : text;
}

// Times are drawn as they are written, whatever the reader's zone.
function positionOf(axis, value) {
  if (axis.scale === 'category') return value;
  return axis.scale === 'time' ? Date.parse(/T[^Z]*$/.test(value) ? `${value}Z` : value) : Number(value);
}

function notationFor(size, otherwise = 'standard') {
  return size >= 1e15 || (size > 0 && size < 1e-4) ? 'scientific' : otherwise;
}

function numberTicks(scale, count, areWhole) {
  const values = scale.ticks(count).filter((value) => !areWhole || Number.isInteger(value));
  const largest = d3.max(values, Math.abs);
  const areYears = areWhole && values.every((value) => value > 1000 && value < 3000);
  const format = new Intl.NumberFormat('en', {
    notation: notationFor(largest, largest >= 1e5 ? 'compact' : 'standard'),
    maximumSignificantDigits: 12,
    useGrouping: !areYears,
  });
  return values.map((value) => ({ at: scale(value), label: format.format(value) }));
}

function timeTicks(scale, count, positions) {
  const areDays = positions.every((time) => +d3.utcDay(time) === time);
  const times = scale.ticks(count).filter((time) => !areDays || +d3.utcDay(time) === +time);
  const allAre = (interval) => times.every((time) => +interval(time) === +time);
  const patterns = [[d3.utcYear, '%Y'], [d3.utcMonth, '%b %Y'], [d3.utcDay, '%-d %b %Y'], [d3.utcMinute, '%-d %b %H:%M']];
  const format = d3.utcFormat(patterns.find(([interval]) => allAre(interval))?.[1] ?? '%H:%M:%S.%L');
  return times.map((time) => ({ at: scale(time), label: format(time) }));
}

// Where `positions` lie along `range`, with `pad` of them to spare at each end, and ticks about `spacing` apart.
function scaleOf(axis, positions, range, spacing, pad = 0) {
  const count = Math.max(2, Math.abs(range[1] - range[0]) / spacing);
  if (axis.scale === 'category') {
    const place = d3.scalePoint(positions, range).padding(0.5);
    const every = Math.ceil(place.domain().length / (count * 2));
    const ticks = place.domain().filter((_, index) => index % every === 0);
    return { place, ticks: ticks.map((value) => ({ at: place(value), label: named(value) })), room: place.step() * every };
  }
  const [low, high] = d3.extent(positions);
  const place = (axis.scale === 'time' ? d3.scaleUtc : d3.scaleLinear)([low - pad, high + pad], range);
  if (axis.scale === 'time') return { place, ticks: timeTicks(place, count, positions) };
  if (!pad) place.nice(count);
  return { place, ticks: numberTicks(place, count, positions.every(Number.isInteger)) };
}

function write(svg, text, x, y, anchor) {
  return svg.append('text').attr('x', x).attr('y', y).attr('dy', '0.32em').attr('text-anchor', anchor).text(text);
}

function rule(svg, path, isZero) {
  svg.append('path').attr('class', isZero ? 'chart-rule chart-zero' : 'chart-rule').attr('d', path);
}

function marginFor(ticks, width) {
  return Math.min(width / 3, widthOf(ticks.map((tick) => tick.label))) + 10;
}

function leftAxis(svg, ticks, left, right) {
  for (const { at, label } of ticks) {
    rule(svg, `M${left},${at}H${right}`, label === '0' && right > left);
    write(svg, shortened(label, left - 10), left - 8, at, 'end');
  }
}

// Gives the chart's height.
function bottomAxis(svg, { ticks, room = Infinity, place }, title, bottom) {
  for (const { at, label } of ticks) {
    rule(svg, `M${at},${bottom}v5`);
    write(svg, shortened(label, room), at, bottom + 15, 'middle');
  }
  write(svg, title, d3.mean(place.range()), bottom + 35, 'middle');
  return bottom + 45;
}

function plane(svg, { keys, value, points, valued, width }, extraValues) {
  const y = scaleOf(value, [...valued.map((point) => point.value), ...extraValues], [PLOT_HEIGHT, 10], 55);
  const left = marginFor(y.ticks, width);
  const x = scaleOf(keys[0], points.map((point) => point.x), [left + 6, width - 26], 110);
  leftAxis(svg, y.ticks, left, width - 20);
  const height = bottomAxis(svg, x, titleOf(keys[0]), PLOT_HEIGHT);
  return { height, x: x.place, at: (point) => [x.place(point.x), y.place(point.value)] };
}

function dots(svg, places, radius, color) {
  const path = places.map(([x, y]) => `M${x},${y}h0`).join('');
  return svg.append('path').attr('d', path).attr('stroke-linecap', 'round').attr('stroke-width', 2 * radius).style('stroke', color);
}

// How far apart two points of a line may lie. Among periods or categories, any further means that one has no row.
function reachOf({ keys: [axis], points }, x) {
  const arePeriods = axis.scale === 'time'
    && (/:[a-z]+$/.test(axis.column) || points.every((point) => +d3.utcMonth(point.x) === point.x));
  return arePeriods || axis.scale === 'category' ? 1.5 * leastStep(points.map((point) => x(point.x))) : Infinity;
}

function line(svg, chart) {
  const [low, high] = d3.extent(chart.valued, (point) => point.value);
  const { height, x, at } = plane(svg, chart, low > 0 && low < high / 2 ? [0] : []);
  const hasValue = (point) => point !== undefined && point.value !== null;
  const reach = reachOf(chart, x);
  for (const { color, points } of chart.series) {
    const ordered = d3.sort(points, (point) => x(point.x))
      .flatMap((point, index, all) => (index > 0 && x(point.x) - x(all[index - 1].x) > reach ? [undefined, point] : [point]));
    const path = d3.line((point) => at(point)[0], (point) => at(point)[1]).defined(hasValue).digits(1);
    svg.append('path').attr('class', 'chart-line').attr('d', path(ordered)).style('stroke', color);
    const isAlone = (index) => !hasValue(ordered[index - 1]) && !hasValue(ordered[index + 1]);
    const dotted = ordered.filter((point, index) => hasValue(point) && (points.length <= 36 || isAlone(index)));
    dots(svg, dotted.map(at), 3, color);
  }
  return { height, at };
}

function scatter(svg, chart) {
  const { height, at } = plane(svg, chart, []);
  const radius = chart.valued.length > 2000 ? 1.5 : 3.5;
  for (const { color, points } of chart.series) {
    dots(svg, points.filter((point) => point.value !== null).map(at), radius, color).attr('opacity', 0.75);
  }
  return { height, at };
}

// Bars lie on their side, so that their names can be read, and stand side by side, as stacking would add them up.
function bar(svg, { points, valued, series, width }) {
  const groups = d3.group(points, (point) => point.x);
  const thickness = points.length > 24 ? 14 : 22;
  const figure = (point) => (point.value === null ? 'no value' : roughly(point.value));
  const left = marginFor([...groups.keys()].map((name) => ({ label: named(name) })), width);
  const room = widthOf(points.map(figure)) + 6;
  const start = left + (valued.some((point) => point.value < 0) ? room : 0);
  const [low, high] = d3.extent([0, ...valued.map((point) => point.value)]);
  const x = d3.scaleLinear([low, high > low ? high : 1], [start, width - room]);
  const tops = new Map();
  let bottom = 6;
  for (const [name, members] of groups) {
    write(svg, shortened(named(name), left - 10), left - 8, bottom + (members.length * thickness) / 2, 'end');
    d3.sort(members, (point) => series.indexOf(point.series)).forEach((point, index) => tops.set(point, bottom + index * thickness));
    bottom += members.length * thickness + 8;
  }
  rule(svg, `M${x(0)},0V${bottom}`, true);
  const at = (point) => [x(point.value ?? 0), tops.get(point) + thickness / 2];
  for (const point of points) {
    const [end, middle] = at(point);
    const path = `M${x(0)},${tops.get(point) + 1}H${end}v${thickness - 2}H${x(0)}Z`;
    svg.append('path').attr('class', 'chart-bar').attr('d', path).style('fill', point.series.color);
    write(svg, figure(point), end + (point.value < 0 ? -5 : 5), middle, point.value < 0 ? 'end' : 'start');
  }
  return { height: bottom, at, distance: (place, pointer) => Math.abs(place[1] - pointer[1]) };
}

// Four digits, all the whole ones that a double holds, and as many more as show a difference of `spread`.
function roughly(number, spread) {
  const size = Math.abs(number);
  const digitsOf = (value) => Math.floor(Math.log10(value)) + 1;
  const digits = Math.max(4, size < 1e15 ? digitsOf(size) : 0, spread > 0 ? digitsOf(size / spread) + 1 : 0);
  return number.toLocaleString('en', { notation: notationFor(size), maximumSignificantDigits: Math.min(15, digits) });
}

// One hue for values of one sign, and two that part at zero otherwise.
function shading(valued) {
  const [low, high] = d3.extent(valued, (point) => point.value);
  const reach = Math.max(-low, high);
  const parts = low < 0 && high > 0;
  const share = d3.scaleLinear(parts ? [-reach, reach] : [low, high], [0, 1]);
  const stops = parts ? ['below', 'zero', 'above'] : ['low', 'middle', 'high'];
  const color = (value) => {
    const step = (2 * Math.round(share(value) * SHADES)) / SHADES;
    const [from, to] = step <= 1 ? stops : stops.slice(1);
    return `color-mix(in oklab, var(--${from}), var(--${to}) ${(100 * (step <= 1 ? step : step - 1)).toFixed(1)}%)`;
  };
  return { low, high, parts, color };
}

// A degree of longitude is shorter than one of latitude. Other coordinates are taken to be in one unit.
function aspectOf([west, east], [south, north]) {
  const areDegrees = west >= -181 && east <= 361 && south >= -91 && north <= 91;
  return ((east - west) * (areDegrees ? Math.cos(((south + north) * Math.PI) / 360) : 1)) / (north - south) || 1;
}

function ringsPath(rings, x, y) {
  const corners = (ring) => d3.range(0, ring.length, 2).map((index) => `${x(ring[index]).toFixed(1)},${y(ring[index + 1]).toFixed(1)}`);
  return rings.map((ring) => `M${corners(ring).join('L')}Z`).join('');
}

function leastStep(positions) {
  return d3.min(d3.pairs(d3.sort(new Set(positions))), ([a, b]) => b - a) ?? 1;
}

function halfStep(axis, positions) {
  return axis.scale === 'category' ? 0 : leastStep(positions) / 2;
}

function heatmap(svg, { keys, points, valued, shades, width, overlay }) {
  const [xs, ys] = [points.map((point) => point.x), points.map((point) => point.y)];
  const [halfX, halfY] = [halfStep(keys[0], xs), halfStep(keys[1], ys)];
  const isMap = /^(lon|longitude|x),(lat|latitude|y)$/i.test(keys.map((key) => key.column).join()) && halfX > 0 && halfY > 0;
  const padded = (positions, half) => [d3.min(positions) - half, d3.max(positions) + half];
  const aspect = isMap && aspectOf(padded(xs, halfX), padded(ys, halfY));
  const rowsHeight = halfY ? PLOT_HEIGHT : Math.min(2 * TALLEST_MAP, 28 * new Set(ys).size);
  const bottom = 6 + (isMap ? Math.min(TALLEST_MAP, (width - 90) / aspect) : rowsHeight);
  const y = scaleOf(keys[1], ys, halfY ? [bottom, 6] : [6, bottom], halfY ? 55 : 30, halfY);
  const left = marginFor(y.ticks, width) + 26;
  const x = scaleOf(keys[0], xs, [left, isMap ? left + (bottom - 6) * aspect : width - 20], 110, halfX);
  const size = ({ place }, half) => (half ? Math.max(1, Math.abs(place(2 * half) - place(0))) : place.step());
  // Months differ in length, and the longest must still meet the next.
  const [cellWidth, cellHeight] = [size(x, halfX) * (keys[0].scale === 'time' && halfX > 1e9 ? 31 / 28 : 1), size(y, halfY)];
  const at = (point) => [x.place(point.x), y.place(point.y)];
  const cell = (point) => `M${at(point)[0] - cellWidth / 2},${at(point)[1] - cellHeight / 2}h${cellWidth}v${cellHeight}h${-cellWidth}Z`;
  for (const [color, cells] of d3.group(valued, (point) => shades.color(point.value))) {
    svg.append('path').attr('class', 'chart-cells').attr('d', cells.map(cell).join('')).style('fill', color);
  }
  if (isMap && overlay) {
    const clip = `polygon(${left}px 6px, ${x.place.range()[1]}px 6px, ${x.place.range()[1]}px ${bottom}px, ${left}px ${bottom}px) view-box`;
    svg.append('path').attr('class', 'chart-outline').attr('d', ringsPath(overlay.flat(), x.place, y.place)).style('clip-path', clip);
  }
  leftAxis(svg, y.ticks, left, left);
  write(svg, titleOf(keys[1]), -bottom / 2, 6, 'middle').attr('transform', 'rotate(-90)');
  return { height: bottomAxis(svg, x, titleOf(keys[0]), bottom), at };
}

function extentOf(rings, offset) {
  return d3.extent(rings.flatMap((ring) => ring.filter((_, index) => index % 2 === offset)));
}

function choropleth(svg, { points, outlines, shades, width }) {
  const [across, up] = [0, 1].map((offset) => extentOf(outlines.flat(), offset));
  const aspect = aspectOf(across, up);
  const height = Math.min(TALLEST_MAP, width / aspect);
  const x = d3.scaleLinear(across, [(width - height * aspect) / 2, (width + height * aspect) / 2]);
  const y = d3.scaleLinear(up, [height + 4, 4]);
  svg.append('g').selectAll('path').data(points).join('path')
    .attr('class', 'chart-area')
    .attr('d', (point) => ringsPath(outlines[point.index], x, y))
    .style('fill', (point) => (point.value === null ? 'transparent' : shades.color(point.value)));
  const middle = (point, offset) => d3.mean(extentOf(outlines[point.index], offset));
  return { height: height + 8, at: (point) => [x(middle(point, 0)), y(middle(point, 1))], picksByShape: true };
}

const KINDS = { line, bar, scatter, heatmap, choropleth };
