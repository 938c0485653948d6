// biome-ignore lint/suspicious/noRedundantUseStrict: the page holds this as a classic script, not as a module.
"use strict";

// Okabe and Ito's colours. Dashes and markers differ too, so that no line is told by its colour alone.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333"];
const DASHES = [[], [7, 3], [2, 3], [9, 3, 2, 3]];
const MARKERS = [
  [16, 0],
  [4, 0.5],
  [3, 0],
  [4, 0],
  [3, 0.5],
]; // Regular polygons: corners, and a turn.
const MARKS = {
  regression: { sign: "▼", colour: "#b84a00", shade: "#d55e0022" },
  failed: { sign: "✕", colour: "#333333", shade: "#33333322" },
  accepted: { sign: "◆", colour: "#0072b2", shade: "#0072b244" },
};
const HEAT = [
  [0, 32, 77],
  [65, 77, 107],
  [124, 123, 120],
  [188, 175, 111],
  [255, 234, 70],
]; // Dark blue to yellow.
const INK = "#1b2430";
const FAINT = "#566170";
const FAMILY = getComputedStyle(document.body).fontFamily;
const FONT = `12px ${FAMILY}`;
const PLOT_HEIGHT = 300;

const colourOf = (style) => COLOURS[style % COLOURS.length];
const dashesOf = (style) => DASHES[style % DASHES.length];
const digits = (value, count = 3) => value.toLocaleString("en-US", { maximumSignificantDigits: count });
const withUnit = (value, unit) => digits(value, 4) + (unit === "×" ? "" : " ") + unit;

function sizeName(bytes) {
  const power = Math.max(0, Math.min(4, Math.floor(Math.log2(bytes) / 10 + 1e-6)));
  return `${digits(bytes / 1024 ** power, 4)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** A context that takes CSS pixels. */
function newCanvas(width, height, scale = devicePixelRatio) {
  const canvas = document.createElement("canvas");
  canvas.width = width * scale;
  canvas.height = height * scale;
  canvas.style.width = `${width}px`;
  canvas.style.height = `${height}px`;
  const context = canvas.getContext("2d");
  context.scale(scale, scale);
  context.font = FONT;
  context.textBaseline = "middle";
  return context;
}

function drawMarker(context, style, x, y, radius) {
  const [corners, turn] = MARKERS[style % MARKERS.length];
  const reach = corners > 4 ? radius : 1.3 * radius;
  context.beginPath();
  for (let corner = 0; corner < corners; corner++) {
    const angle = (2 * Math.PI * (corner + turn)) / corners;
    context.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
  context.fillStyle = colourOf(style);
  context.fill();
}

function addReadout(holder) {
  const readout = holder.appendChild(document.createElement("div"));
  readout.className = "readout";
  holder.onmouseleave = () => (readout.textContent = "");
  return (lines, pointerOnLeft) => {
    readout.textContent = lines.join("\n");
    readout.style.inset = pointerOnLeft ? "4px 4px auto auto" : "4px auto auto 56px";
  };
}

/** Round values between two powers of ten, as many as fit. */
function logTicks(low, high) {
  const steps = high - low > 3.5 ? [1] : high - low > 0.9 ? [1, 2, 5] : null;
  const ticks = [];
  if (steps) {
    for (let power = Math.floor(low); power <= high; power++) ticks.push(...steps.map((step) => step * 10 ** power));
  } else {
    const rough = (10 ** high - 10 ** low) / 7;
    const step = [1, 2, 5, 10].map((m) => m * 10 ** Math.floor(Math.log10(rough))).find((s) => s >= rough);
    for (let i = Math.ceil(10 ** low / step); i * step <= 10 ** high; i++) ticks.push(i * step);
  }
  return ticks.map(Math.log10).filter((tick) => tick >= low && tick <= high);
}

function wholeTicks(low, high, most, steps) {
  const step = steps.find((candidate) => (high - low) / candidate <= most) ?? Math.ceil((high - low) / most);
  const ticks = [];
  for (let tick = Math.ceil(low / step) * step; tick <= high; tick += step) ticks.push(tick);
  return ticks;
}

function yRange(isRatio, low, high) {
  if (low == null) return [-0.05, 0.05];
  if (isRatio) [low, high] = [Math.min(low, -0.04), Math.max(high, 0.04)];
  const margin = Math.max(0.02, 0.06 * (high - low));
  return [low - margin, high + margin];
}

/** Under the lines: the level of a ratio, and the nights or sizes that are marked. */
function drawBackdrop(plot, chart) {
  const { ctx: context, bbox: box } = plot;
  const scale = devicePixelRatio;
  context.save();
  if (chart.unit === "×") {
    context.fillStyle = FAINT;
    context.fillRect(box.left, plot.valToPos(0, "y", true) - scale / 2, box.width, scale);
    context.font = `${11 * scale}px ${FAMILY}`;
    context.textAlign = "left";
    context.textBaseline = "middle";
    context.fillText("faster", box.left + 5 * scale, box.top + 9 * scale);
    context.fillText("slower", box.left + 5 * scale, box.top + box.height - 9 * scale);
  }
  const position = (index) => plot.valToPos(plot.data[0][index], "x", true);
  context.font = `${10 * scale}px ${FAMILY}`;
  context.textAlign = "center";
  context.textBaseline = "bottom";
  for (const mark of chart.marks) {
    const x = position(mark.x);
    const width = Math.max(scale, Math.abs(x - position(mark.x > 0 ? mark.x - 1 : 1)) || 0);
    if (x < box.left || x > box.left + box.width) continue;
    const accepted = mark.kind === "accepted";
    context.fillStyle = MARKS[mark.kind].shade;
    context.fillRect(x - (accepted ? scale : width / 2), box.top, accepted ? 2 * scale : width, box.height);
    context.fillStyle = MARKS[mark.kind].colour;
    context.fillText(MARKS[mark.kind].sign, x, box.top + (accepted ? 12 * scale : 0));
  }
  context.restore();
}

/** Over six powers of ten, a gap of a third is a few pixels; so each line's best figure is written out. */
function drawPeaks(plot, chart) {
  if (chart.unit !== "GB/s" || chart.nights.length > 0 || chart.lines.length > 2) return;
  const { ctx: context, bbox: box } = plot;
  const scale = devicePixelRatio;
  context.save();
  context.font = `bold ${12 * scale}px ${FAMILY}`;
  context.textAlign = "right";
  context.textBaseline = "middle";
  const peaks = chart.lines.map((line) => ({ style: line.style, value: Math.max(...line.values) }));
  peaks
    .sort((a, b) => a.value - b.value)
    .forEach(({ style, value }, row) => {
      const [x, y] = [box.left + box.width - 6 * scale, box.top + box.height - (14 + 18 * row) * scale];
      const text = `best ${withUnit(value, chart.unit)}`;
      context.fillStyle = INK;
      context.fillText(text, x, y);
      drawMarker(context, style, x - context.measureText(text).width - 10 * scale, y, 4 * scale);
    });
  context.restore();
}

function drawMarkers(plot, chart) {
  const { min, max } = plot.scales.x;
  const shown = plot.data[0].flatMap((x, index) => (x >= min && x <= max ? [index] : []));
  if (shown.length > 80) return;
  chart.lines.forEach((line, number) => {
    for (const index of shown.filter((i) => line.values[i] != null)) {
      const x = plot.valToPos(plot.data[0][index], "x", true);
      const y = plot.valToPos(plot.data[number + 1][index], "y", true);
      drawMarker(plot.ctx, line.style, x, y, 2.8 * devicePixelRatio);
    }
  });
}

const hasBand = (line) => line.high.some((value, index) => value != null && line.low[index] != null);

function readoutLines(chart, index) {
  const marks = chart.marks.filter((mark) => mark.x === index).map((mark) => mark.kind);
  const values = chart.lines
    .filter((line) => line.values[index] != null)
    .map((line) => {
      const tail = line.high[index] == null ? "" : `, p99 ${withUnit(line.high[index], chart.unit)}`;
      return `${line.name}: ${withUnit(line.values[index], chart.unit)}${tail}`;
    });
  return [chart.nights[index] ?? sizeName(chart.x[index]), ...marks, ...values];
}

/** Both axes are handed logarithms, which leaves their ticks free to be sizes and round ratios. */
function drawLines(holder, chart) {
  const overTime = chart.nights.length > 0;
  const logs = (values) => values.map((value) => (value == null ? null : Math.log10(value)));
  const data = [overTime ? chart.x : chart.x.map(Math.log2), ...chart.lines.map((line) => logs(line.values))];
  const common = { spanGaps: !overTime, points: { show: false } };
  const series = chart.lines.map((line) => ({
    ...common,
    stroke: colourOf(line.style),
    width: chart.x.length > 200 ? 1 : 1.8,
    dash: dashesOf(line.style).map((length) => length * devicePixelRatio),
  }));
  const bands = chart.lines.filter(hasBand).map((line) => {
    const both = (values) => logs(values.map((v, i) => (line.high[i] == null || line.low[i] == null ? null : v)));
    data.push(both(line.high), both(line.low));
    series.push(...[0, 1].map(() => ({ ...common, stroke: "#0000", width: 1 })));
    return { series: [data.length - 2, data.length - 1], fill: `${colourOf(line.style)}30` };
  });
  const axis = {
    stroke: FAINT,
    font: FONT,
    labelFont: FONT,
    labelSize: 16,
    grid: { stroke: "#e9ecf0", width: 1 },
    ticks: { show: false },
  };
  const oneDay = overTime && chart.nights[0].slice(0, 10) === chart.nights.at(-1).slice(0, 10);
  const nightName = (x) => (oneDay ? chart.nights[x]?.slice(11, 16) : chart.nights[x]?.slice(0, 10)) ?? "";
  let show = () => {};
  const plot = new uPlot(
    {
      width: holder.clientWidth,
      height: PLOT_HEIGHT,
      padding: [14, 22, 0, 0],
      pxAlign: false, // Or lines and markers lie half a pixel apart.
      legend: { show: false },
      cursor: { y: false, points: { show: false } },
      scales: {
        x: { time: false, range: (_, low, high) => [low - 0.5, high + 0.5] },
        y: { range: (_, low, high) => yRange(chart.unit === "×", low, high) },
      },
      axes: [
        {
          ...axis,
          size: 24,
          label: overTime ? "run" : "message size",
          splits: (_, __, low, high) =>
            wholeTicks(low, high, holder.clientWidth / (overTime ? 120 : 62), overTime ? [1, 2, 7] : [1, 2, 5, 10]),
          values: (_, ticks) => ticks.map((tick) => (overTime ? nightName(tick) : sizeName(2 ** tick))),
        },
        {
          ...axis,
          size: (_, labels) => 14 + 7.5 * Math.max(2, ...(labels ?? []).map((label) => label.length)),
          label: chart.unit === "×" ? "ratio" : chart.unit,
          splits: (_, __, low, high) => logTicks(low, high),
          values: (_, ticks) => ticks.map((tick) => digits(10 ** tick, 4)),
        },
      ],
      series: [{}, ...series],
      bands,
      hooks: {
        drawAxes: [(self) => drawBackdrop(self, chart)],
        draw: [(self) => drawMarkers(self, chart), (self) => drawPeaks(self, chart)],
        setCursor: [
          ({ cursor }) =>
            show(cursor.idx == null ? [] : readoutLines(chart, cursor.idx), cursor.left < holder.clientWidth / 2),
        ],
      },
    },
    data,
    holder,
  );
  show = addReadout(holder);
  return () => plot.destroy();
}

function heatColour(share) {
  const position = Math.max(0, Math.min(1, share)) * (HEAT.length - 1);
  const below = Math.min(HEAT.length - 2, Math.floor(position));
  return `rgb(${HEAT[below].map((from, i) => Math.round(from + (position - below) * (HEAT[below + 1][i] - from)))})`;
}

function drawHeatMap(holder, chart) {
  const width = holder.clientWidth;
  const rowHeight = Math.max(3, Math.min(24, Math.floor(380 / chart.rows.length)));
  const bottom = 8 + rowHeight * chart.rows.length;
  const context = newCanvas(width, bottom + 62);
  const left = Math.min(width / 3, Math.max(...chart.rows.map((row) => context.measureText(row).width))) + 10;
  const cellWidth = (width - left - 20) / chart.columns.length;
  const share = (value) => Math.log(value / chart.least) / Math.log(chart.most / chart.least);
  const gap = rowHeight > 8 ? 1 : 0;
  chart.cells.forEach((cells, row) => {
    cells.forEach((value, column) => {
      context.fillStyle = value == null ? "#f3f5f8" : heatColour(share(value));
      context.fillRect(left + column * cellWidth, 8 + row * rowHeight, cellWidth - 1, rowHeight - gap);
    });
    context.fillStyle = FAINT;
    if (row % Math.ceil(14 / rowHeight) === 0)
      context.fillText(chart.rows[row], 0, 8 + (row + 0.5) * rowHeight, left - 10);
  });
  context.textAlign = "center";
  const labelWidth = Math.max(...chart.columns.map((column) => context.measureText(column).width)) + 12;
  chart.columns.forEach((name, column) => {
    if (column % Math.ceil(labelWidth / cellWidth) === 0)
      context.fillText(name, left + (column + 0.5) * cellWidth, bottom + 12);
  });
  const keyLeft = left + (width - left) / 2 - 70;
  context.textAlign = "right";
  context.fillText(`${withUnit(chart.least, chart.unit)} or less`, keyLeft - 6, bottom + 42);
  context.textAlign = "left";
  context.fillText(withUnit(Number(chart.most.toPrecision(3)), chart.unit), keyLeft + 146, bottom + 42);
  for (let x = 0; x < 140; x++) {
    context.fillStyle = heatColour(x / 139);
    context.fillRect(keyLeft + x, bottom + 36, 2, 12);
  }
  holder.append(context.canvas);
  const show = addReadout(holder);
  context.canvas.onmousemove = ({ offsetX, offsetY }) => {
    const [row, column] = [Math.floor((offsetY - 8) / rowHeight), Math.floor((offsetX - left) / cellWidth)];
    const value = chart.cells[row]?.[column];
    show(
      value == null ? [] : [`${chart.rows[row]}, ${chart.columns[column]}: ${withUnit(value, chart.unit)}`],
      offsetX < width / 2,
    );
  };
  return () => {};
}

/** Each entry has a name, and a small picture of what it names. */
function legendEntries(chart) {
  const entry = (name, paint) => {
    const context = newCanvas(28, 14, 2);
    paint(context);
    return { name, swatch: context.canvas };
  };
  const lines = chart.lines ?? [];
  const entries = lines.map((line) =>
    entry(line.name, (context) => {
      context.strokeStyle = colourOf(line.style);
      context.lineWidth = 1.8;
      context.setLineDash(dashesOf(line.style));
      context.stroke(new Path2D("M0 7H28"));
      drawMarker(context, line.style, 14, 7, 3.4);
    }),
  );
  if (lines.some(hasBand)) {
    entries.push(
      entry("single operations, p50 to p99", (context) => {
        context.fillStyle = `${colourOf(lines.find(hasBand).style)}30`;
        context.fillRect(0, 1, 28, 12);
      }),
    );
  }
  for (const kind of new Set((chart.marks ?? []).map((mark) => mark.kind))) {
    entries.push(
      entry(kind, (context) => {
        context.fillStyle = MARKS[kind].colour;
        context.fillText(MARKS[kind].sign, 14, 8);
      }),
    );
  }
  return entries;
}

function wrapped(text, context, width) {
  const lines = [""];
  for (const word of text.split(" ")) {
    if (lines.at(-1) && context.measureText(lines.at(-1) + word).width > width) lines.push("");
    lines[lines.length - 1] += `${word} `;
  }
  return lines;
}

/** The chart with all that it needs to stand alone: title, legend and warnings. */
function picture(figure, chart) {
  const plot = figure.querySelector(".plot canvas");
  const { width, height } = plot.getBoundingClientRect();
  const margin = 16;
  const ruler = newCanvas(1, 1);
  const rows = (text, style) => wrapped(text, ruler, width - 12).map((line) => ({ text: line, ...style }));
  const above = [{ text: chart.title, font: `bold 15px ${FAMILY}` }, ...rows(chart.subtitle, { colour: FAINT })];
  const below = [
    ...legendEntries(chart).map(({ name, swatch }) => ({ text: name, swatch })),
    ...chart.warnings.flatMap((warning) => rows(`⚠ ${warning}`, { colour: "#5c4200", shade: "#fff5dc" })),
  ];
  const context = newCanvas(width + 2 * margin, height + 20 * (above.length + below.length) + 2 * margin);
  context.fillStyle = "#fff";
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  let top = margin;
  const write = ({ text, font = FONT, colour = INK, shade = "#fff", swatch }) => {
    context.fillStyle = shade;
    context.fillRect(margin, top, width, 20);
    if (swatch) context.drawImage(swatch, margin + 4, top + 3, 28, 14);
    context.font = font;
    context.fillStyle = colour;
    context.fillText(text, margin + (swatch ? 38 : 4), top + 10, width - (swatch ? 38 : 4));
    top += 20;
  };
  above.forEach(write);
  context.drawImage(plot, margin, top, width, height);
  top += height;
  below.forEach(write);
  return context.canvas;
}

/** A chart is drawn when its card is first open, and again whenever its width changes. */
function setUp(figure) {
  const chart = JSON.parse(figure.dataset.chart);
  const holder = figure.querySelector(".plot");
  for (const { name, swatch } of legendEntries(chart)) {
    figure.querySelector(".legend").appendChild(document.createElement("span")).append(swatch, name);
  }
  let drawnWidth = 0;
  let erase = () => {};
  const draw = () => {
    if (figure.closest(".card").open && holder.clientWidth !== drawnWidth) {
      drawnWidth = holder.clientWidth;
      erase();
      holder.replaceChildren();
      erase = (chart.cells ? drawHeatMap : drawLines)(holder, chart);
    }
  };
  draw();
  figure.closest(".card").addEventListener("toggle", draw);
  addEventListener("resize", draw);
  addEventListener("load", draw);
  figure.querySelector("button").onclick = () => {
    const link = document.createElement("a");
    link.download = `${`${chart.title} ${chart.subtitle}`.toLowerCase().match(/\w+/g).join("-")}.png`;
    link.href = picture(figure, chart).toDataURL("image/png");
    link.click();
  };
}

document.querySelectorAll("figure[data-chart]").forEach(setUp);
