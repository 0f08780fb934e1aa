// Python's marks as SVG shapes. Used at build time and in the page.
// A point that has no place on its axes, as NaN has none, is left out, and breaks a line.

import { shape } from "./elements.js";
import { nth } from "./geometry.js";

const WING = 0.42; // the angle between an arrow and each side of its head
const SYMBOLS = ["circle", "cross", "diamond", "square", "star", "triangle", "wye"];

const short = (number) => Math.round(100 * number) / 100;
const pair = (x, y) => `${short(x)},${short(y)}`;

export function symbolNamed(name) {
  if (!SYMBOLS.includes(name)) throw new Error(`unknown symbol "${name}"; use one of SYMBOLS`);
  return d3[`symbol${name[0].toUpperCase()}${name.slice(1)}`];
}

// `draw(i)` gives a point's shape, or nothing. `paint` is "fill" or "stroke".
function group({ color, opacity }, paint, look, count, draw) {
  const settings = Object.entries({ [paint]: color, [`${paint}-opacity`]: opacity });
  const own = settings.filter(([, value]) => Array.isArray(value));
  const common = settings.filter(([, value]) => !Array.isArray(value) && value !== 1);
  const drawn = shape("g", { ...Object.fromEntries(common), ...look });
  for (let i = 0; i < count; i++) {
    const point = draw(i);
    if (!point) continue;
    for (const [name, values] of own) point.setAttribute(name, values[i]);
    drawn.appendChild(point);
  }
  return drawn;
}

const pen = ({ width, dashed }) => ({
  ...{ fill: "none", "stroke-width": width, "stroke-dasharray": dashed && "4 4" },
  ...{ "stroke-linecap": "round", "stroke-linejoin": "round" },
});

export function drawDots(mark, { scales }) {
  const { x, y, size, symbol, hollow } = mark;
  const look = hollow && pen({ width: 1.5 });
  return group(mark, hollow ? "stroke" : "fill", look, x.length, (i) => {
    const [cx, cy, r] = [short(scales.x(x[i])), short(scales.y(y[i])), nth(size, i)];
    if (!(isFinite(cx + cy) && r > 0)) return;
    if (nth(symbol, i) === "circle") return shape("circle", { cx, cy, r });
    const d = d3.symbol(symbolNamed(nth(symbol, i)), Math.PI * r ** 2)();
    return shape("path", { d, transform: `translate(${cx},${cy})` });
  });
}

// Through the points of these `indices`.
export function drawLine(mark, indices, { scales }) {
  const places = indices.map((i) => [scales.x(mark.x[i]), scales.y(mark.y[i])]);
  const d = d3.line().defined(([x, y]) => isFinite(x + y)).digits(2)(places);
  return group(mark, "stroke", pen(mark), 1, () => d && shape("path", { d }));
}

export function drawBars(mark, { panel, scales }) {
  const floor = scales.y(panel.y.log ? panel.y.limits[0] : 0);
  return group(mark, "fill", {}, mark.y.length, (i) => {
    const [from, to, end] = [scales.x(mark.x1[i]), scales.x(mark.x2[i]), scales.y(mark.y[i])];
    return isFinite(from + to + end) && shape("rect", {
      ...{ x: short(Math.min(from, to)), width: short(Math.abs(to - from)) },
      ...{ y: short(Math.min(floor, end)), height: short(Math.abs(end - floor)) },
    });
  });
}

export function drawRules(mark, { scales, frame: { left, right, top, bottom } }) {
  const look = { "stroke-dasharray": "4 4" }, axis = mark.x ? "x" : "y";
  return group(mark, "stroke", look, mark[axis].length, (i) => {
    const at = short(scales[axis](mark[axis][i]));
    const [x1, y1, x2, y2] = mark.x ? [at, top, at, bottom] : [left, at, right, at];
    return isFinite(at) && shape("line", { x1, y1, x2, y2 });
  });
}

// An arc of a circle, which meets its chord at `bend` degrees, and ends `gap` short of its target.
export function drawArrows(mark, { scales }) {
  const { head, gap } = mark, bend = mark.bend * Math.PI / 180;
  const back = ([x, y], angle, by) => [x - by * Math.cos(angle), y - by * Math.sin(angle)];
  return group(mark, "stroke", pen(mark), mark.x.length, (i) => {
    const tail = [scales.x(mark.x[i]), scales.y(mark.y[i])];
    const target = [scales.x(mark.x2[i]), scales.y(mark.y2[i])];
    const [across, down] = [target[0] - tail[0], target[1] - tail[1]];
    const chord = Math.hypot(across, down);
    if (!(isFinite(chord) && chord > gap)) return;
    const arriving = Math.atan2(down, across) + bend;
    const unturned = Math.asin(gap * Math.sin(bend) / chord); // half of the turn that the gap saves
    const tip = back(target, arriving - unturned, gap);
    const wing = (side) =>
      pair(...back(tip, arriving - 2 * unturned + side * WING, Math.min(head, chord / 3)));
    const radius = Math.abs(chord / 2 / Math.sin(bend));
    const flags = [Math.abs(bend - unturned) > Math.PI / 2, bend > 0].map(Number);
    const way = bend ? `A${pair(radius, radius)} 0,${flags} ` : "L";
    const shaft = `M${pair(...tail)}${way}${pair(...tip)}`;
    return shape("path", { d: head ? `${shaft}M${wing(1)}L${pair(...tip)}L${wing(-1)}` : shaft });
  });
}
