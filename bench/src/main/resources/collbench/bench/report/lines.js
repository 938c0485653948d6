// A line chart. Both axes are handed their places, such as logarithms, which leaves the ticks free to be round values.
import { logTicks, scaleOf } from "./axes.js";
import { colourOf, dashesOf, digits, drawMarker, FAMILY, FONT, markOf, themed, widthOf, withUnit } from "./look.js";
import { hideReadout, showReadout } from "./readout.js";

const MOST_MARKERS = 80;

const logs = (values) => values.map((value) => (value == null ? null : Math.log10(value)));

function yRange(isRatio, low, high) {
  if (low == null) return [-0.05, 0.05];
  if (isRatio) [low, high] = [Math.min(low, -0.04), Math.max(high, 0.04)];
  const margin = Math.max(0.02, 0.06 * (high - low));
  return [low - margin, high + margin];
}

function xRange(low, high) {
  const margin = high > low ? 0.025 * (high - low) : 1;
  return [low - margin, high + margin];
}

/** Under the lines: the level of a ratio, and a shade for each mark, whose sign stands above the plot. */
function drawBackdrop(plot, chart) {
  const { ctx: context, bbox: box } = plot;
  const scale = devicePixelRatio;
  context.save();
  if (chart.unit === "×") {
    context.fillStyle = themed("faint");
    context.fillRect(box.left, plot.valToPos(0, "y", true) - scale / 2, box.width, scale);
  }
  const position = (index) => plot.valToPos(plot.data[0][index], "x", true);
  context.font = `${10 * scale}px ${FAMILY}`;
  context.textAlign = "center";
  context.textBaseline = "bottom";
  for (const mark of chart.marks) {
    const x = position(mark.x);
    if (x < box.left || x > box.left + box.width) continue;
    const step = mark.kind === "accepted" ? 0 : Math.abs(x - position(mark.x > 0 ? mark.x - 1 : 1)) || 0;
    const width = Math.max(2 * scale, step);
    const left = Math.max(box.left, x - width / 2);
    context.fillStyle = themed(markOf(mark.kind).colour);
    context.fillText(markOf(mark.kind).sign, x, box.top - scale);
    context.globalAlpha = 0.15;
    context.fillRect(left, box.top, Math.min(box.left + box.width, x + width / 2) - left, box.height);
    context.globalAlpha = 1;
  }
  context.restore();
}

/** Where they would crowd, only on points that have no neighbour, and so no line. */
function drawMarkers(plot, lines) {
  const { min, max } = plot.scales.x;
  const inSight = plot.data[0].flatMap((x, index) => (x >= min && x <= max ? [index] : []));
  const crowded = inSight.length > MOST_MARKERS;
  plot.ctx.save();
  lines.forEach(({ style, values }, number) => {
    if (!plot.series[number + 1].show) return;
    plot.ctx.fillStyle = colourOf(style);
    for (const index of inSight) {
      if (values[index] == null || (crowded && (values[index - 1] ?? values[index + 1]) != null)) continue;
      const x = plot.valToPos(plot.data[0][index], "x", true);
      const y = plot.valToPos(plot.data[number + 1][index], "y", true);
      drawMarker(plot.ctx, style, x, y, 2.6 * devicePixelRatio);
    }
  });
  plot.ctx.restore();
}

function rowsAt(chart, hidden, index) {
  const marks = chart.marks.filter((mark) => mark.x === index).map((mark) => mark.kind);
  const place = chart.x.names[index] ?? scaleOf(chart.x).name(chart.x.values[index]);
  const values = chart.lines
    .filter((line) => !hidden.has(line) && line.values[index] != null)
    .map(({ name, style, values, band }) => {
      const range = band?.low[index] == null ? "" : ` (${digits(band.low[index])} to ${digits(band.high[index])})`;
      return { text: `${name}: ${withUnit(values[index], chart.unit)}${range}`, colour: colourOf(style) };
    });
  return [{ text: [place, ...marks].join(" · ") }, ...values];
}

function axesOf(chart, scale) {
  const common = {
    stroke: themed("faint"),
    font: FONT,
    labelFont: FONT,
    labelSize: 18,
    grid: { stroke: themed("grid"), width: 1 },
    ticks: { show: false },
  };
  const most = (plot) => Math.max(2, plot.bbox.width / devicePixelRatio / scale.room);
  return [
    {
      ...common,
      size: 24,
      label: chart.x.label,
      splits: (plot, _, low, high) => scale.ticks(low, high, most(plot)),
      values: (_, ticks) => ticks.map(scale.tickName),
    },
    {
      ...common,
      size: (_, labels) => 10 + Math.ceil(Math.max(20, ...(labels ?? []).map((label) => widthOf(label)))),
      label: chart.unit === "×" ? "← slower    ratio    faster →" : chart.unit,
      splits: (_, __, low, high) => logTicks(low, high),
      values: (_, ticks) => ticks.map((tick) => digits(10 ** tick)),
    },
  ];
}

/** Returns a way to erase the chart, and one to bring it in line with `hidden`, the set of lines that are turned off. */
export function drawLines(holder, chart, hidden) {
  const scale = scaleOf(chart.x);
  const data = [chart.x.values.map(scale.place), ...chart.lines.map((line) => logs(line.values))];
  // A size that one side lacks is no hole in its curve, but a night without a figure is.
  const common = { spanGaps: ["sizes", "doubling"].includes(chart.x.scale.toLowerCase()), points: { show: false } };
  const series = chart.lines.map((line) => ({
    ...common,
    line,
    stroke: colourOf(line.style),
    width: data[0].length > 200 ? 1 : 1.8,
    dash: data[0].length > 200 ? [] : dashesOf(line.style).map((length) => length * devicePixelRatio),
  }));
  const bands = chart.lines
    .filter((line) => line.band)
    .map((line) => {
      data.push(logs(line.band.high), logs(line.band.low));
      const edge = { ...common, line, stroke: "#0000", width: 1 };
      series.push({ ...edge }, { ...edge });
      return { series: [data.length - 2, data.length - 1], fill: `${colourOf(line.style)}2c` };
    });
  const hover = ({ cursor, over }) => {
    if (cursor.idx == null) return hideReadout();
    const { left, top } = over.getBoundingClientRect();
    showReadout(rowsAt(chart, hidden, cursor.idx), { x: left + cursor.left, y: top + cursor.top }, holder);
  };
  const plot = new uPlot(
    {
      width: holder.clientWidth,
      height: Math.min(290, Math.round(0.75 * holder.clientWidth)),
      padding: [14, scale.room / 2 - 8, 0, 0],
      pxAlign: false, // Or lines and markers lie half a pixel apart.
      legend: { show: false },
      cursor: { y: false, points: { show: false } },
      scales: {
        x: { time: false, range: (_, low, high) => xRange(low, high) },
        y: { range: (_, low, high) => yRange(chart.unit === "×", low, high) },
      },
      axes: axesOf(chart, scale),
      series: [{}, ...series.map((one) => ({ ...one, show: !hidden.has(one.line) }))],
      bands,
      hooks: {
        drawAxes: [(self) => drawBackdrop(self, chart)],
        draw: [(self) => drawMarkers(self, chart.lines)],
        setCursor: [hover],
      },
    },
    data,
    holder,
  );
  return {
    erase: () => plot.destroy(),
    update() {
      for (const [index, { line }] of series.entries()) plot.setSeries(index + 1, { show: !hidden.has(line) });
    },
  };
}
