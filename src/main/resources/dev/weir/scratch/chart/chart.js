// Draws the whole answer of show_chart. It follows marks.js in one module. Data only ever becomes text nodes.

const NEAR = 40;
const observers = new WeakMap();

/**
 * Fills `element` with the chart, and keeps it as wide as the element.
 * `outlines` is a choropleth's answer, whose borders are laid over a heat map in the same coordinates.
 */
export function draw(element, answer, { outlines } = {}) {
  const chart = { ...prepare(answer), overlay: outlines?.outlines };
  let width;
  const fit = () => {
    if (element.clientWidth === width) return;
    width = element.clientWidth;
    render(d3.select(element), { ...chart, width: Math.max(240, width) });
  };
  element.classList.add('weir-chart');
  fit();
  observers.get(element)?.disconnect();
  observers.set(element, new ResizeObserver(() => requestAnimationFrame(fit)));
  observers.get(element).observe(element);
}

function prepare(answer) {
  const { kind, keys } = answer;
  const points = answer.points.map((cells, index) => ({
    index,
    cells,
    x: keys[0] && positionOf(keys[0], cells[0]),
    y: keys[1] && positionOf(keys[1], cells[1]),
    value: cells.at(-1) === null ? null : Number(cells.at(-1)),
  }));
  const valued = points.filter((point) => point.value !== null);
  if (kind === 'heatmap' || kind === 'choropleth') return { ...answer, points, valued, shades: shading(valued) };
  const series = d3.groups(points, (point) => point.y)
    .map(([name, members], index) => ({ name, points: members, color: `var(--series-${index})` }));
  for (const each of series) for (const point of each.points) point.series = each;
  return { ...answer, points, valued, series };
}

function render(root, chart) {
  root.node().replaceChildren();
  root.append('div').attr('class', 'chart-title').text(chart.title);
  if (chart.value.unit || !chart.title.toLowerCase().includes(chart.value.label.toLowerCase())) {
    root.append('div').attr('class', 'chart-measure').text(titleOf(chart.value));
  }
  legend(root.append('div').attr('class', 'chart-legend'), chart);
  const svg = root.append('svg').attr('class', 'chart-plot').attr('role', 'img').attr('aria-label', chart.summary).attr('tabindex', 0);
  const marks = KINDS[chart.kind](svg, chart);
  resize(svg, chart.width, marks.height);
  for (const warning of chart.warnings) root.append('div').attr('class', 'chart-note').text(warning);
  explain(root, svg, chart, marks);
}

function resize(svg, width, height) {
  svg.style('width', `${width}px`).style('height', `${height}px`);
}

function legend(box, { keys, series, shades }) {
  if (shades) {
    const ramp = box.append('svg').attr('aria-hidden', true);
    const [low, high] = [shades.low, shades.high].map((end) => roughly(end, shades.high - shades.low));
    const [length, left] = [160, widthOf([low]) + 9];
    const valueAt = d3.scaleLinear([0, length - 4], [shades.low, shades.high]);
    for (const x of d3.range(0, length, 4)) {
      ramp.append('path').attr('class', 'chart-cells').attr('d', `M${left + x},3h4v10h-4Z`).style('fill', shades.color(valueAt(x)));
    }
    write(ramp, low, 0, 8, 'start');
    write(ramp, high, left + length + 6, 8, 'start');
    if (shades.parts) write(ramp, '0', left + 2 + valueAt.invert(0), 22, 'middle');
    resize(ramp, left + length, shades.parts ? 30 : 16);
  } else if (keys.length > 1) {
    for (const { name, color } of series) {
      const entry = box.append('span');
      entry.append('i').style('background', color);
      entry.append('span').text(named(name));
    }
  }
}

// Shows a row's exact values, for the mark that is pointed at or reached by the arrow keys.
function explain(root, svg, { keys, value, points, valued }, { at, picksByShape, distance = between }) {
  const tip = root.append('div').attr('class', 'chart-tip').attr('role', 'status').style('display', 'none');
  const ring = svg.append('circle').attr('class', 'chart-focus');
  const choices = picksByShape ? points : valued;
  let places;
  let current = -1;

  const show = (point) => {
    tip.style('display', point ? null : 'none');
    ring.attr('r', point ? 5 : 0);
    if (!point) return;
    const [x, y] = at(point);
    const frame = root.node().getBoundingClientRect();
    const top = y + svg.node().getBoundingClientRect().top - frame.top;
    const isLeft = x < frame.width / 2;
    ring.attr('cx', x).attr('cy', y);
    tip.text([...keys, value].map((axis, index) => `${titleOf(axis)}: ${named(point.cells[index])}`).join('\n'))
      .style('left', isLeft ? `${x + 12}px` : null)
      .style('right', isLeft ? null : `${frame.width - x + 12}px`)
      .style('bottom', `${Math.max(0, frame.height - top - 12)}px`);
  };
  const nearest = (pointer) => {
    places ??= choices.map(at);
    const index = d3.minIndex(places, (place) => distance(place, pointer));
    return distance(places[index], pointer) < NEAR ? choices[index] : undefined;
  };

  svg.on('pointermove', (event) => show(picksByShape ? d3.select(event.target).datum() : nearest(d3.pointer(event))))
    .on('pointerleave blur', () => show())
    .on('keydown', (event) => {
      const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      current = Math.max(0, Math.min(choices.length - 1, current + step));
      show(choices[current]);
    });
}

function between(place, pointer) {
  return Math.hypot(place[0] - pointer[0], place[1] - pointer[1]);
}
