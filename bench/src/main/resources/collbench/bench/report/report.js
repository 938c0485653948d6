// The page: when charts are drawn, where links lead, and printing.
import { drawHeatMap } from "./heatmap.js";
import { drawLegend } from "./legend.js";
import { drawLines } from "./lines.js";
import { themed } from "./look.js";
import { savePicture } from "./picture.js";

/** Returns a function that draws the chart if its card is open, and its width or the colours are new. */
function setUp(figure) {
  const chart = JSON.parse(figure.dataset.chart);
  const holder = figure.querySelector(".plot");
  const hidden = new Set();
  let drawn;
  let drawnFor;
  figure.querySelector(".save").onclick = () => savePicture(holder.querySelector("canvas"), chart, hidden);
  return () => {
    if (!figure.closest(".card").open) return;
    const look = `${holder.clientWidth} ${themed("ink")}`;
    if (look === drawnFor) return;
    drawnFor = look;
    drawn?.erase();
    drawn = (chart.cells ? drawHeatMap : drawLines)(holder, chart, hidden);
    drawLegend(figure.querySelector(".legend"), chart, hidden, drawn.update);
  };
}

const painters = [...document.querySelectorAll("figure[data-chart]")].map(setUp);

function drawAll() {
  for (const draw of painters) draw();
}

function openCard(hash) {
  const card = document.getElementById(hash.slice(1));
  if (card?.matches(".card")) card.open = true;
  drawAll();
}

// A canvas cannot follow the paper's layout, which comes too late. So the page takes that width and those colours first.
let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = [...document.querySelectorAll("details:not([open])")];
  for (const fold of openedForPrint) fold.open = true;
  document.documentElement.classList.add("printing");
  drawAll();
});
addEventListener("afterprint", () => {
  for (const fold of openedForPrint) fold.open = false;
  document.documentElement.classList.remove("printing");
  drawAll();
});

for (const link of document.querySelectorAll("header a")) link.onclick = () => openCard(link.hash);
for (const card of document.querySelectorAll(".card")) card.addEventListener("toggle", drawAll);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
addEventListener("resize", drawAll);
addEventListener("load", drawAll);
openCard(location.hash);
