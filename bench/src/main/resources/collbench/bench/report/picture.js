// A chart as a PNG, with all that it needs to stand alone: title, legend and warnings.
import { legendEntries } from "./legend.js";
import { FAMILY, FONT, newCanvas, themed, widthOf } from "./look.js";

const MARGIN = 16;
const ROW = 20;

function wrapped(text, font, width) {
  const lines = [""];
  for (const word of text.split(" ")) {
    if (lines.at(-1) && widthOf(lines.at(-1) + word, font) > width) lines.push("");
    lines[lines.length - 1] += `${word} `;
  }
  return lines;
}

export function savePicture(plot, chart, hidden) {
  const { width, height } = plot.getBoundingClientRect();
  const rows = (text, style) => wrapped(text, style.font, width - 12).map((line) => ({ text: line, ...style }));
  const above = [...rows(chart.title, { font: `bold 15px ${FAMILY}` }), ...rows(chart.subtitle, { colour: "faint" })];
  const below = [
    ...legendEntries(chart)
      .filter(({ line }) => !hidden.has(line))
      .map(({ name, swatch }) => ({ text: name, swatch })),
    ...chart.warnings.flatMap((warning) => rows(`⚠ ${warning}`, { colour: "warning-ink", shade: "warning" })),
  ];
  const context = newCanvas(width + 2 * MARGIN, height + ROW * (above.length + below.length) + 2 * MARGIN);
  context.fillStyle = themed("card");
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  let top = MARGIN;
  const write = ({ text, font = FONT, colour = "ink", shade = "card", swatch }) => {
    context.fillStyle = themed(shade);
    context.fillRect(MARGIN, top, width, ROW);
    if (swatch) context.drawImage(swatch, MARGIN + 4, top + 3, 28, 14);
    context.font = font;
    context.fillStyle = themed(colour);
    context.fillText(text, MARGIN + (swatch ? 38 : 4), top + ROW / 2, width - (swatch ? 38 : 4));
    top += ROW;
  };
  above.forEach(write);
  context.drawImage(plot, MARGIN, top, width, height);
  top += height;
  below.forEach(write);

  const link = document.createElement("a");
  link.download = `${`${chart.title} ${chart.subtitle}`.toLowerCase().match(/\w+/g).join("-")}.png`;
  link.href = context.canvas.toDataURL("image/png");
  link.click();
}
