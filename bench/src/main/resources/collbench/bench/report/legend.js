// What the lines, bands and marks of a chart are.
import { colourOf, dashesOf, drawMarker, markOf, newCanvas, themed } from "./look.js";

function entry(name, paint, line) {
  const context = newCanvas(28, 14);
  paint(context);
  return { name, swatch: context.canvas, line };
}

/** Each has a name and a small picture, and its `line` if it stands for one. */
export function legendEntries({ lines = [], marks = [] }) {
  const ofLine = (line) => (context) => {
    context.strokeStyle = context.fillStyle = colourOf(line.style);
    context.lineWidth = 1.8;
    context.setLineDash(dashesOf(line.style));
    context.stroke(new Path2D("M0 7H28"));
    drawMarker(context, line.style, 14, 7, 3.4);
  };
  const banded = lines.filter((line) => line.band);
  const ofBand = (context) => {
    context.fillStyle = `${banded.length > 1 ? themed("faint") : colourOf(banded[0].style)}40`;
    context.fillRect(0, 1, 28, 12);
  };
  const ofMark = (kind) => (context) => {
    context.fillStyle = themed(markOf(kind).colour);
    context.fillText(markOf(kind).sign, 14, 8);
  };
  return [
    ...lines.map((line) => entry(line.name, ofLine(line), line)),
    ...[...new Set(banded.map((line) => line.band.name))].map((name) => entry(name, ofBand)),
    ...[...new Set(marks.map((mark) => mark.kind))].map((kind) => entry(kind, ofMark(kind))),
  ];
}

/** A line's entry is a button, which puts it into `hidden` or takes it out. */
export function drawLegend(holder, chart, hidden, changed) {
  const items = legendEntries(chart).map(({ name, swatch, line }) => {
    const item = document.createElement(line ? "button" : "span");
    item.append(swatch, name);
    if (line) {
      item.ariaPressed = !hidden.has(line);
      item.onclick = () => {
        if (!hidden.delete(line)) hidden.add(line);
        item.ariaPressed = !hidden.has(line);
        changed();
      };
    }
    return item;
  });
  holder.replaceChildren(...items);
}
