// The values under the pointer. One box serves all charts, so that the window is its only limit.

const readout = document.querySelector(".readout");
const EDGE = 6;
const REACH = 16;

export const hideReadout = () => readout.replaceChildren();

/** Beside the pointer or, where there is no room for that, above or below the chart. A row may have a colour. */
export function showReadout(rows, pointer, holder) {
  readout.replaceChildren(
    ...rows.map(({ text, colour }) => {
      const row = document.createElement("div");
      row.textContent = text;
      if (colour) row.style.borderLeft = `4px solid ${colour}`;
      return row;
    }),
  );
  readout.style.translate = "";
  const { width, height } = readout.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const chart = holder.getBoundingClientRect();
  const beside = [pointer.x + REACH, pointer.x - REACH - width].find((x) => x > EDGE && x + width < clientWidth - EDGE);
  const outside = chart.top - height > EDGE ? chart.top - height : chart.bottom;
  const within = (wanted, room) => Math.max(EDGE, Math.min(wanted, room - EDGE));
  const left = within(beside ?? pointer.x - width / 2, clientWidth - width);
  const top = within(beside === undefined ? outside : pointer.y + REACH, clientHeight - height);
  readout.style.translate = `${left}px ${top}px`;
}

addEventListener("scroll", hideReadout);
