// A heat map, from dark blue to yellow.
import { newCanvas, themed, widthOf, withUnit } from "./look.js";
import { hideReadout, showReadout } from "./readout.js";

const HEAT = [
  [0, 32, 77],
  [65, 77, 107],
  [124, 123, 120],
  [188, 175, 111],
  [255, 234, 70],
];
const MAP_TOP = 8;
const KEY_WIDTH = 110;

function heatColour(share) {
  const position = Math.max(0, Math.min(1, share)) * (HEAT.length - 1);
  const below = Math.min(HEAT.length - 2, Math.floor(position));
  return `rgb(${HEAT[below].map((from, i) => Math.round(from + (position - below) * (HEAT[below + 1][i] - from)))})`;
}

function drawKey(context, chart, left, middle) {
  context.textAlign = "right";
  context.fillText(`${withUnit(chart.least, chart.unit)} or less`, left - 6, middle);
  context.textAlign = "left";
  context.fillText(withUnit(Number(chart.most.toPrecision(3)), chart.unit), left + KEY_WIDTH + 6, middle);
  for (let x = 0; x < KEY_WIDTH; x++) {
    context.fillStyle = heatColour(x / (KEY_WIDTH - 1));
    context.fillRect(left + x, middle - 6, 2, 12);
  }
}

export function drawHeatMap(holder, chart) {
  const width = holder.clientWidth;
  const rowHeight = Math.max(3, Math.min(24, Math.floor(380 / chart.rows.length)));
  const bottom = MAP_TOP + rowHeight * chart.rows.length;
  const context = newCanvas(width, bottom + 56);
  const widest = (names) => Math.max(...names.map((name) => widthOf(name)));
  const left = Math.min(0.4 * width, widest(chart.rows)) + 10;
  const cellWidth = (width - left) / chart.columns.length;
  const share = (value) => Math.log(value / chart.least) / Math.log(chart.most / chart.least);
  const [faint, blank] = [themed("faint"), themed("page")];
  const inset = (length) => (length > 8 ? length - 1 : length + 0.5);
  chart.cells.forEach((cells, row) => {
    cells.forEach((value, column) => {
      context.fillStyle = value == null ? blank : heatColour(share(value));
      context.fillRect(left + column * cellWidth, MAP_TOP + row * rowHeight, inset(cellWidth), inset(rowHeight));
    });
    context.fillStyle = faint;
    if (row % Math.ceil(14 / rowHeight) === 0)
      context.fillText(chart.rows[row], 0, MAP_TOP + (row + 0.5) * rowHeight, left - 10);
  });
  context.textAlign = "center";
  const every = Math.ceil((widest(chart.columns) + 12) / cellWidth);
  chart.columns.forEach((name, column) => {
    const x = left + (column + 0.5) * cellWidth;
    if (column % every === 0 && x + widthOf(name) / 2 <= width) context.fillText(name, x, bottom + 12);
  });
  drawKey(context, chart, (width - KEY_WIDTH) / 2 + 15, bottom + 40);
  holder.append(context.canvas);
  context.canvas.onmouseleave = hideReadout;
  context.canvas.onmousemove = ({ offsetX, offsetY, clientX, clientY }) => {
    const [row, column] = [Math.floor((offsetY - MAP_TOP) / rowHeight), Math.floor((offsetX - left) / cellWidth)];
    const value = chart.cells[row]?.[column];
    if (value == null) return hideReadout();
    const text = `${chart.rows[row]}, ${chart.columns[column]}: ${withUnit(value, chart.unit)}`;
    showReadout([{ text }], { x: clientX, y: clientY }, holder);
  };
  return { erase: () => context.canvas.remove() };
}
