// Colours, type and numbers, as every chart has them.

const DASHES = [[], [7, 3], [2, 3], [9, 3, 2, 3]];
const COLOUR_COUNT = 8;
// Regular polygons: corners, and a turn.
const MARKERS = [
  [16, 0],
  [4, 0.5],
  [3, 0],
  [4, 0],
  [3, 0.5],
];
const MARKS = {
  regression: { sign: "▼", colour: "bad" },
  failed: { sign: "✕", colour: "ink" },
  stall: { sign: "▲", colour: "bad" },
  "cliff below this size": { sign: "▲", colour: "bad" },
  accepted: { sign: "◆", colour: "good" },
};

export const FAMILY = getComputedStyle(document.body).fontFamily;
export const FONT = `12px ${FAMILY}`;

/** A colour of report.css, in the scheme that is in force. */
export const themed = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

// Dashes and markers differ too, so that no line is told by its colour alone.
export const colourOf = (style) => themed(`line-${style % COLOUR_COUNT}`);
export const dashesOf = (style) => DASHES[(style + Math.floor(style / COLOUR_COUNT)) % DASHES.length];
export const markOf = (kind) => MARKS[kind] ?? { sign: "●", colour: "unsure" };

export const digits = (value, count = 4) => value.toLocaleString("en-US", { maximumSignificantDigits: count });
export const withUnit = (value, unit) => digits(value) + (unit === "×" ? "" : " ") + unit;

/** A context that takes CSS pixels. */
export function newCanvas(width, height) {
  const canvas = document.createElement("canvas");
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  canvas.style.width = `${width}px`;
  canvas.style.height = `${height}px`;
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = FONT;
  context.textBaseline = "middle";
  return context;
}

const ruler = newCanvas(1, 1);

export function widthOf(text, font = FONT) {
  ruler.font = font;
  return ruler.measureText(text).width;
}

export function drawMarker(context, style, x, y, radius) {
  const [corners, turn] = MARKERS[style % MARKERS.length];
  const reach = corners > 4 ? radius : 1.3 * radius;
  context.beginPath();
  for (let corner = 0; corner < corners; corner++) {
    const angle = (2 * Math.PI * (corner + turn)) / corners;
    context.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
  context.fill();
}
