// One chart. Used at build time and in the page.

import { drawAxes, drawWord, frameOf } from "./axes.js";
import { element, shape } from "./elements.js";
import { clamp, nth, opened, placed, scalesOf } from "./geometry.js";
import { drawArrows, drawBars, drawDots, drawLine, drawRules } from "./marks.js";
import { paintCells, paintDots, paintLine, thinned } from "./raster.js";
import { numeral, spelt } from "./tex.js";

// A chart with more dots than this paints them, but for the marks that have only a few.
export const DENSE = 2000;
const FEW = 100;

// Each takes the mark and its chart. Texts and handles lie over these, and are drawn apart.
const MARKS = {
  dots: drawDots,
  line(mark, chart) {
    const { x, dashed, opacity } = mark, { scales, frame, style } = chart;
    const indices = x.length > DENSE ? thinned(mark, scales) : d3.range(x.length);
    if (indices.length <= 2 * DENSE || dashed) return drawLine(mark, indices, chart);
    return drawLayer(paintLine(mark, indices, scales, frame, style.density), style, opacity);
  },
  bars: drawBars,
  arrows: drawArrows,
  rule: drawRules,
  cloud: ({ marks }, { scales, frame, style }) =>
    drawLayer(paintDots(marks, scales, frame, style.density), style),
  heatmap: drawCells,
  image: drawCells,
};

let canvases = 0;

// A browser holds on to every image that it has loaded, so a picture that is `fleeting` is a canvas.
// But WebKit misplaces one in an SVG, unless it can be kept off the graphics card.
function drawPicture(pixels, { width, height, transform, ...look }, { encode, fleeting }) {
  const size = { width: pixels.width, height: pixels.height };
  const pen = fleeting?.(pixels)
    ? element("canvas", { ...size, "data-serial": canvases++ }) // or two would count as equal
      .getContext("2d", { willReadFrequently: true })
    : null;
  if (!pen?.getContextAttributes?.().willReadFrequently) {
    const place = { width, height, transform, preserveAspectRatio: "none" };
    return shape("image", { href: encode(pixels), ...place, ...look });
  }
  pen.putImageData(new ImageData(new Uint8ClampedArray(pixels.data.buffer), size.width), 0, 0);
  const scaled = `${transform ?? ""} scale(${width / size.width} ${height / size.height})`;
  return shape("foreignObject", { ...size, transform: scaled, ...look }, pen.canvas);
}

function drawLayer(pixels, style, opacity) {
  const [width, height] = [pixels.width / style.density, pixels.height / style.density];
  return drawPicture(pixels, { width, height, opacity }, style);
}

function drawCells(mark, { scales, style }) {
  const { x, y, marked } = mark;
  const [left, first] = [scales.x(x[0] - 0.5), scales.y(y[0] - 0.5)];
  const [across, down] = [scales.x(x[1] + 0.5) - left, scales.y(y[1] + 0.5) - first];
  const pixels = paintCells(mark, ...[across, down].map((side) => Math.abs(side) * style.density));
  const cells = drawPicture(pixels, {
    ...{ width: 1, height: 1 },
    transform: `matrix(${across} 0 0 ${down} ${left} ${first})`,
    class: (pixels.width === mark.columns || pixels.height === mark.rows) && "cells",
  }, style);
  if (!marked) return cells;
  const width = Math.max(6, Math.abs(across) / mark.columns);
  const height = Math.max(6, Math.abs(down) / mark.rows);
  const [cx, cy] = [scales.x(x[0] + marked[0]), scales.y(y[0] + marked[1])];
  const outline = (name) =>
    shape("rect", { class: name, x: cx - width / 2, y: cy - height / 2, width, height });
  return shape("g", {}, cells, outline("halo"), outline("outline"));
}

// Neighbouring marks of many dots become one picture.
function gatherClouds(marks) {
  const count = (mark) => mark.kind === "dots" ? mark.x.length : 0;
  if (d3.sum(marks, count) <= DENSE) return marks;
  const gathered = [];
  for (const mark of marks) {
    if (count(mark) < FEW) gathered.push(mark);
    else if (gathered.at(-1)?.kind === "cloud") gathered.at(-1).marks.push(mark);
    else gathered.push({ kind: "cloud", marks: [mark] });
  }
  return gathered;
}

function drawTexts({ kind, x, y, labels, anchor, dx, dy, size, color, opacity }, chart) {
  const { scales, frame, style } = chart;
  return (kind === "text" ? labels : []).flatMap((label, i) => {
    const lines = label.split("\n"), [left, middle] = [scales.x(x[i]) + dx, scales.y(y[i]) + dy];
    const look = { size, anchor, color: nth(color, i), opacity: nth(opacity, i), kind: "said" };
    const at = (n) => ({ x: left, y: middle + size * (n - (lines.length - 1) / 2), ...look });
    if (!isFinite(left + middle)) return [];
    return lines.map((line, n) => drawWord(line, at(n), frame, style));
  });
}

// As in "Epoch = 3, Loss = 0.25".
export function coordinates(panel, at, style) {
  return ["x", "y"].map((letter, i) => {
    const { label, ticks } = panel[letter];
    const tick = ticks?.find(([value]) => value === at[i])?.[1];
    const short = Number.isInteger(at[i]) ? at[i] : +at[i].toPrecision(4);
    return `${label || letter} = ${tick || numeral(short, style)}`;
  }).join(", ");
}

// In HTML, so that one can outlast a redraw, and refuse to scroll under a finger.
function drawHandles({ kind, x, y, names, label, color }, mark, { panel, scales, frame, style }) {
  const { left, right, top, bottom } = frame;
  return Array.from(kind === "handle" ? x : [], (_, i) => {
    const at = [clamp(scales.x(x[i]), left, right), clamp(scales.y(y[i]), top, bottom)];
    return element("div", {
      ...{ class: "handle", role: "slider", tabindex: 0, "data-mark": mark, "data-index": i },
      style: `${placed(...at, frame)};color:${nth(color, i)}`,
      "aria-label": spelt(nth(names, i) || label || style.strings.handle, style),
      "aria-description": style.strings.keys_handle,
      "aria-valuenow": 0, // required, though the text is what is read
      "aria-valuetext": spelt(coordinates(panel, [x[i], y[i]], style), style),
    });
  });
}

// Whether the reader can ask for its points' names, or choose one.
export const isPointable = ({ kind, sets, style }) => kind !== "handle" && (sets || !!style.names);

function checkColours({ color = [] }) {
  for (const name of new Set([color].flat())) {
    if (!d3.color(`${name}`)) throw new Error(`unknown colour "${name}"; use BLUE, or "#0072b2"`);
  }
}

export function drawChart(panel, box, style) {
  const marks = panel.marks.map(opened);
  marks.forEach(checkColours);
  const { frame, ticks } = frameOf(panel, box, style);
  const chart = { panel, frame, scales: scalesOf(panel, frame), style };
  const svg = drawMarks(marks, chart);
  const axes = drawAxes(panel, chart.scales, frame, ticks, style);
  const texts = marks.flatMap((mark) => drawTexts(mark, chart));
  const isHtml = (word) => word.localName === "span";
  svg.prepend(shape("g", { class: "axes" }, ...axes.filter((word) => !isHtml(word))));
  svg.append(...texts.filter((word) => !isHtml(word)));

  const { title, x, y } = panel, pointable = panel.marks.filter(isPointable);
  const about = spelt([title, y.label, x.label].filter(Boolean).join("; "), style);
  svg.setAttribute(...(about ? ["role", "img"] : ["aria-hidden", "true"]));
  if (about) svg.setAttribute("aria-label", about);
  const chooses = pointable.some(({ sets }) => sets);
  const keyboard = pointable.length && {
    ...{ tabindex: 0, role: "application", "aria-label": about || style.strings.chart },
    "aria-description": style.strings[chooses ? "keys_choose" : "keys_points"],
  };
  const sides = Object.entries(frame).map(([side, at]) => [side, +at.toFixed(2)]);
  return element(
    "div",
    { class: "plot", "data-frame": JSON.stringify(Object.fromEntries(sides)), ...keyboard },
    svg,
    element("div", { class: "words" }, ...[...axes, ...texts].filter(isHtml)),
    element("div", { class: "handles" }, ...marks.flatMap((m, i) => drawHandles(m, i, chart))),
  );
}

function drawMarks(marks, chart) {
  const { width, height, left, right, top, bottom } = chart.frame;
  const drawn = gatherClouds(marks).map((mark) => MARKS[mark.kind]?.(mark, chart));
  // A nested <svg> clips without an id, which could clash between the build and the page.
  const clip = { x: left - 6, y: top - 6, width: right - left + 12, height: bottom - top + 12 };
  const inside = shape("svg", { ...clip, viewBox: Object.values(clip).join(" ") }, ...drawn);
  return shape("svg", { viewBox: `0 0 ${width} ${+height.toFixed(1)}` }, inside);
}
