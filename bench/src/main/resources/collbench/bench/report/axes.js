// Where values and ticks lie on an axis, and what they are called.
import { digits } from "./look.js";

const DAY = 86400;
const SECONDS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 43200, DAY, 2 * DAY, 7 * DAY];

function sizeName(bytes) {
  const power = Math.max(0, Math.min(4, Math.floor(Math.log2(bytes) / 10 + 1e-6)));
  return `${digits(bytes / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

const clock = (seconds, from, to) => new Date(1000 * seconds).toISOString().slice(from, to).replace("T", " ");

/** At most `most` multiples of the first of the steps that allows it, or else of a round number. */
function evenTicks(low, high, most, steps = []) {
  const rough = (high - low) / most;
  const round = [1, 2, 5, 10].map((m) => m * 10 ** Math.floor(Math.log10(rough)));
  const step = [...steps, ...round].find((candidate) => candidate >= rough);
  const ticks = [];
  for (let i = Math.ceil(low / step); i * step <= high; i++) ticks.push(i * step);
  return ticks;
}

/** Round values between two powers of ten, as many as fit. */
export function logTicks(low, high) {
  const steps = high - low > 2.7 ? [1] : [1, 2, 5];
  const ticks = high - low > 0.9 ? [] : evenTicks(10 ** low, 10 ** high, 7);
  for (let power = Math.floor(low); high - low > 0.9 && power <= high; power++) {
    ticks.push(...steps.map((step) => step * 10 ** power));
  }
  return ticks.map(Math.log10).filter((tick) => tick >= low && tick <= high);
}

/** Powers of two or, where fewer than two are in sight, round values between them. */
function doublingTicks(low, high, most) {
  const whole = evenTicks(low, high, most, [1, 2, 3, 4, 5, 6, 8, 10]);
  if (whole.length > 1 || high - low > 2) return whole;
  const steps = Array.from({ length: 48 }, (_, power) => 2 ** power);
  return evenTicks(2 ** low, 2 ** high, most - 1, steps).map(Math.log2);
}

/** For each of Axis.Scale: a value's `place`, its `name` on hover, the `ticks` in a range, and the `room` for each. */
export function scaleOf(axis) {
  const plain = { place: (value) => value, name: (value) => digits(value, 6), ticks: evenTicks, room: 60 };
  const doubling = { ...plain, place: Math.log2, ticks: doublingTicks };
  const inOneDay = axis.values.at(-1) - axis.values[0] < DAY;
  const scales = {
    linear: { ...plain, tickName: plain.name },
    doubling: { ...doubling, tickName: (tick) => plain.name(2 ** tick) },
    sizes: { ...doubling, name: sizeName, tickName: (tick) => sizeName(2 ** tick), room: 62 },
    clock: {
      ...plain,
      name: (seconds) => `${clock(seconds, 0, 19)} UTC`,
      ticks: (low, high, most) => evenTicks(low, high, most, SECONDS),
      tickName: (tick) => (inOneDay ? clock(tick, 11, 19) : clock(tick, 5, 16)),
      room: inOneDay ? 75 : 95,
    },
    named: {
      ...plain,
      ticks: (low, high, most) => evenTicks(low, high, most, [1, 2, 3, 7, 14, 30, 60, 90, 120, 180]),
      tickName: (tick) => axis.ticks[tick] ?? "",
      room: 14 + 7 * Math.max(...axis.ticks.map((name) => name.length)),
    },
  };
  return scales[axis.scale.toLowerCase()];
}
