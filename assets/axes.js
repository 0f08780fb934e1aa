// A chart's frame, ticks and labels. Used at build time and in the page.

import { element, shape } from "./elements.js";
import { clamp, placed } from "./geometry.js";
import { hasFormula, numeral, spelt, written } from "./tex.js";

const LETTER = 6.4; // a tick label's width for each of its letters

function ticksOf({ limits, ticks, whole, log, hidden }, count, style) {
  const [low, high] = d3.extent(limits);
  if (hidden) return [];
  if (ticks) return ticks.filter(([at]) => low <= at && at <= high);
  const named = (at) => numeral(+at.toPrecision(10), style);
  const powers = log
    ? d3.ticks(Math.log10(low), Math.log10(high), count).filter(Number.isInteger)
    : [];
  if (powers.length > 1) {
    const raised = (n) => `${n}`.replace(/./g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit] ?? "⁻");
    return powers.map((n) => [10 ** n, n < -2 || n > 4 ? `10${raised(n)}` : named(10 ** n)]);
  }
  const even = d3.ticks(low, high, count).filter((at) => !whole || Number.isInteger(at));
  return even.map((at) => [at, named(at)]);
}

const bare = (axis) => axis.ticks?.every(([, text]) => !text);

// The drawing's size and where its data lies, within `width` and `height`. And the ticks that fit.
export function frameOf({ x, y, aspect }, { width, height }, style) {
  const roomy = width > 300, top = 10;
  const below = x.hidden ? 10 : x.label && !bare(x) ? 42 : 26;
  const tall = Math.min(height - top - below, aspect ? aspect * (width - 64) : Infinity);
  const up = ticksOf(y, Math.max(2.5, tall / 50), style);
  const longest = Math.max(0, ...up.map(([, text]) => spelt(text, style).length));
  const needed = LETTER * longest + (y.label ? 24 : 10);
  const margin = y.hidden ? 12 : bare(y) ? 28 : clamp(needed, roomy ? 52 : 36, width / 2);
  const room = width - margin - (roomy ? 12 : 8);
  const spare = aspect ? Math.max(0, room - (height - top - below) / aspect) / 2 : 0;
  const [left, right] = [margin + spare, margin + room - spare];
  const bottom = aspect ? top + (right - left) * aspect : height - below;
  const across = ticksOf(x, Math.max(3, (right - left) / 60), style);
  const frame = { width, height: bottom + below, left, right, top, bottom };
  return { frame, ticks: { across, up, edge: spare } };
}

// SVG cannot hold a formula, so a label with one lies over the drawing, as HTML. `y` is its middle.
export function drawWord(text, at, frame, style) {
  const { x, y, size, anchor = "middle", turned, color, opacity, kind } = at;
  if (hasFormula(text, style.typed)) {
    const look = `${placed(x, y, frame)};font-size:${+(100 * size / frame.width).toFixed(2)}cqw`;
    const paint = color ? `;color:${color};opacity:${opacity}` : "";
    const classes = ["word", kind, anchor, turned && "turned"].filter(Boolean).join(" ");
    const attributes = { class: classes, style: look + paint, "aria-hidden": "true" };
    return element("span", attributes, ...written(text, style));
  }
  const baseline = +(0.33 * size).toFixed(1);
  return shape("text", {
    ...(turned
      ? { y: baseline, transform: `translate(${x} ${y}) rotate(-90)` }
      : { x, y: y + baseline }),
    ...{ class: kind, "font-size": size, "text-anchor": anchor !== "middle" && anchor },
    ...{ fill: color, "fill-opacity": opacity },
  }, ...written(text, style));
}

export function drawAxes({ x, y }, scales, frame, { across, up, edge }, style) {
  const { left, right, top, bottom } = frame;
  const grid = [], words = [];
  const word = (text, at) =>
    text && words.push(drawWord(text, { size: 12.5, ...at }, frame, style));
  // A long label is set smaller, so that it is not cut off.
  const label = (text, room, at) => {
    const size = +Math.min(13.5, 1.95 * room / spelt(text, style).length).toFixed(1);
    word(text, { ...at, size, kind: "axis" });
  };
  for (const [at, text] of across) {
    grid.push(`M${scales.x(at)} ${top}V${bottom + 3}`);
    const half = LETTER * spelt(text, style).length / 2;
    word(text, { x: clamp(scales.x(at), half, frame.width - half), y: bottom + 12 });
  }
  for (const [at, text] of up) {
    grid.push(`M${left - 3} ${scales.y(at)}H${right}`);
    word(text, { x: left - 6, y: scales.y(at), anchor: "end" });
  }
  if (!x.hidden) {
    const middle = (left + right) / 2;
    label(x.label, 2 * (frame.width - middle), { x: middle, y: bottom + (bare(x) ? 14 : 30) });
  }
  if (!y.hidden) {
    const turned = spelt(y.label, style).length > 2;
    label(y.label, top + bottom, { x: edge + 9, y: (top + bottom) / 2, turned });
  }
  return [shape("path", { d: grid.join("") }), ...words];
}
