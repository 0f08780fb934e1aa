// Names the point, bar or cell that the pointer or the arrow keys have reached, and chooses it.

import { coordinates, isPointable } from "./chart.js";
import { element } from "./elements.js";
import { clamp, nth, opened, scalesOf } from "./geometry.js";
import { written } from "./tex.js";

const REACH = 28, TAP = 10; // in pixels
export const ARROWS = {
  ArrowRight: [1, 0],
  ArrowLeft: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

// A chart as it now lies in the window: `scales` lead from its data to the pointer's coordinates.
export function chartAt(plot, screen) {
  const [panel, spec] = screen.specOf(plot.parentNode), frame = JSON.parse(plot.dataset.frame);
  const box = plot.getBoundingClientRect(), zoom = box.width / frame.width;
  const [left, right] = [frame.left, frame.right].map((x) => box.left + zoom * x);
  const [top, bottom] = [frame.top, frame.bottom].map((y) => box.top + zoom * y);
  const sides = { left, right, top, bottom };
  return spec && { plot, panel, spec, sides, scales: scalesOf(spec, sides) };
}

const pointables = ({ spec }) =>
  spec.marks.flatMap((mark, i) => mark && isPointable(mark) ? [[i, opened(mark)]] : [])
    .filter(([, mark]) => countOf(mark));

const countOf = (mark) => mark.columns ? mark.columns * mark.rows : mark.x.length;

const placeOf = ({ x, y, columns }, index) =>
  columns ? [x[0] + index % columns, y[0] + Math.floor(index / columns)] : [x[index], y[index]];

// Of those that are as near, the one that was drawn last.
function nearest(chart, atX, atY) {
  const { scales, sides } = chart;
  let found, least = REACH;
  for (const [mark, { kind, x, y, rows, columns }] of pointables(chart)) {
    if (columns) {
      const column = Math.round(scales.x.invert(atX) - x[0]);
      const row = Math.round(scales.y.invert(atY) - y[0]);
      const inside = column >= 0 && column < columns && row >= 0 && row < rows;
      if (inside) [found, least] = [{ mark, index: row * columns + column }, TAP];
      continue;
    }
    for (let index = 0; index < x.length; index++) {
      const [left, top] = [scales.x(x[index]), scales.y(y[index])];
      // A bar answers anywhere above or below it, however short it is.
      const shown = left > sides.left - 6 && left < sides.right + 6 &&
        (kind === "bars" || (top > sides.top - 6 && top < sides.bottom + 6));
      const distance = Math.hypot(atX - left, kind === "bars" ? 0 : atY - top);
      if (shown && distance <= least) [found, least] = [{ mark, index }, distance];
    }
  }
  return found;
}

// The keys go through a matrix as it lies on the screen, and through points in their order.
function stepped(chart, from, { key, shiftKey }) {
  const marks = pointables(chart), stride = shiftKey ? 10 : 1;
  const [across, up] = ARROWS[key] ?? [0, 0], here = opened(chart.spec.marks[from.mark]);
  if (here.columns && ARROWS[key]) {
    const sense = ({ limits }) => stride * Math.sign(limits[1] - limits[0]);
    const column = from.index % here.columns + across * sense(chart.spec.x);
    const row = Math.floor(from.index / here.columns) + up * sense(chart.spec.y);
    const index = clamp(row, 0, here.rows - 1) * here.columns + clamp(column, 0, here.columns - 1);
    return { mark: from.mark, index };
  }
  const ends = (which) => ({
    mark: marks.at(which)[0],
    index: which && countOf(marks.at(-1)[1]) - 1,
  });
  if (key === "Home" || key === "End") return ends(key === "Home" ? 0 : -1);
  let at = marks.findIndex(([mark]) => mark === from.mark);
  const turn = (by) => marks[at = (at + by + marks.length) % marks.length];
  if (key === "PageDown" || key === "PageUp") {
    return { mark: turn(key === "PageDown" ? 1 : -1)[0], index: 0 };
  }
  let index = from.index + stride * (across - up);
  while (index < 0) index += countOf(turn(-1)[1]);
  while (index >= countOf(marks[at][1])) {
    index -= countOf(marks[at][1]);
    turn(1);
  }
  return { mark: marks[at][0], index };
}

function firstOf(chart) {
  const [mark, first] = pointables(chart)[0] ?? [];
  const [column, row] = first?.marked ?? [0, 0];
  return first &&
    { mark, index: clamp(row * (first.columns ?? 0) + column, 0, countOf(first) - 1) };
}

export function addPointing(widget) {
  const { screen } = widget, card = widget.figure.querySelector(".card");
  const tip = element("div", { class: "tip", "aria-live": "polite" });
  const ring = element("div", { class: "ring", hidden: true });
  card.append(ring, tip);
  let held; // { plot, mark, index }
  let pressed;

  const chartOf = ({ target }) => {
    const plot = target.closest(".plot[tabindex]");
    return plot && !target.closest(".handle") ? chartAt(plot, screen) : null;
  };

  function show(chart, point) {
    const spec = chart?.spec.marks[point?.mark], mark = spec && isPointable(spec) && opened(spec);
    held = mark && point.index < countOf(mark) ? { ...point, plot: chart.plot } : null;
    ring.hidden = !held;
    if (!held) return tip.replaceChildren();
    const [x, y] = placeOf(mark, point.index), { scales, sides } = chart;
    const name = nth(mark.names, point.index) ?? coordinates(chart.spec, [x, y], widget.style);
    if (tip.dataset.name !== `${name}` || !tip.firstChild) {
      tip.replaceChildren(...written(tip.dataset.name = name, widget.style));
    }
    const frame = card.getBoundingClientRect();
    const left = scales.x(x) - frame.left - card.clientLeft;
    const top = clamp(scales.y(y), sides.top, sides.bottom) - frame.top - card.clientTop;
    const side = (scale, at) =>
      Math.max(mark.columns ? Math.abs(scale(at + 1) - scale(at)) : 14, 8);
    const [width, height] = [side(scales.x, x), side(scales.y, y)];
    ring.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
    ring.classList.toggle("square", Boolean(mark.columns));
    tip.style.left = `${clamp(left - tip.offsetWidth / 2, 0, frame.width - tip.offsetWidth - 2)}px`;
    tip.style.top = `${top - height / 2 - tip.offsetHeight - 6}px`;
  }

  function hover(event) {
    const chart = chartOf(event);
    show(chart, chart && nearest(chart, event.clientX, event.clientY));
    // It outlasts a redraw, since a new cursor restyles every shape.
    screen.box.classList.toggle("choosing", canChoose(chart));
    return chart;
  }

  const canChoose = (chart) => Boolean(held && chart.spec.marks[held.mark].sets);

  function choose(chart) {
    if (!canChoose(chart)) return;
    widget.point({ values: screen.values, panel: chart.panel, mark: held.mark, index: held.index });
  }

  const on = (name, listener) => screen.box.addEventListener(name, listener);
  on("pointermove", (event) => event.pointerType !== "touch" && hover(event));
  on("pointerleave", ({ pointerType }) => pointerType === "mouse" && show());
  on("pointerdown", (event) => pressed = event.button === 0 && event);
  // Not "click": a phone moves that to what it takes for the target, and a redraw can lose it.
  on("pointerup", (event) => {
    const moved = Math.hypot(event.clientX - pressed?.clientX, event.clientY - pressed?.clientY);
    if (moved < TAP) choose(hover(event));
    pressed = null;
  });
  on("focusin", (event) => {
    const chart = event.target.matches(":focus-visible") && chartOf(event);
    if (chart) show(chart, firstOf(chart));
  });
  on("focusout", ({ target }) => target === held?.plot && show());
  on("keydown", (event) => {
    const chart = chartOf(event), { key } = event;
    if (key === "Escape") show();
    if (!chart || event.altKey || event.ctrlKey || event.metaKey) return;
    if (key === "Enter" || key === " ") choose(chart);
    else if (!/^(Arrow|Page|Home|End)/.test(key)) return;
    else show(chart, held?.plot === chart.plot ? stepped(chart, held, event) : firstOf(chart));
    event.preventDefault();
  });
  // A name belongs to one view. Only the keyboard keeps its place in the next.
  on("redraw", () => {
    const keeps = held?.plot.matches(":focus-visible[tabindex]");
    show(keeps ? chartAt(held.plot, screen) : null, held);
  });
}
