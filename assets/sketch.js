// Draws on a canvas, by pointer and by key.

import { setField } from "./controls.js";
import { readDrawing, writeDrawing } from "./drawing.js";
import { element } from "./elements.js";
import { clamp } from "./geometry.js";
import { ARROWS } from "./pointing.js";

// With a soft edge, one cell wide. Places are in cells, from the top left corner.
function stroke(levels, { size, brush }, [x0, y0], [x1, y1]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  return levels.map((level, i) => {
    const [x, y] = [i % size + 0.5 - x0, Math.floor(i / size) + 0.5 - y0];
    const along = clamp((x * dx + y * dy) / (dx * dx + dy * dy || 1), 0, 1);
    const ink = brush / 2 + 0.5 - Math.hypot(x - along * dx, y - along * dy);
    return Math.max(level, Math.round(255 * clamp(ink, 0, 1)));
  });
}

export function addSketching({ form, style }) {
  const on = (name, listener) =>
    form.box.addEventListener(name, (event) => {
      const pad = event.target.closest(".pad"), field = pad?.parentNode.querySelector("[name]");
      if (pad) listener(event, pad, field, form.stateOf(field));
    });
  const draw = (field, state, from, to) =>
    setField(field, writeDrawing(stroke(readDrawing(field.value, state.size), state, from, to)));
  const clear = (field) => setField(field, `-${form.stateOf(field).size ** 2}-`);

  let last; // where the pointer was, while it draws
  function cellAt({ clientX, clientY }, pad, { size }) {
    const { left, top, width, height } = pad.firstChild.getBoundingClientRect();
    return [size * (clientX - left) / width, size * (clientY - top) / height];
  }
  on("pointerdown", (event, pad, field, state) => {
    if (event.button || !event.isPrimary) return;
    pad.setPointerCapture(event.pointerId);
    last = cellAt(event, pad, state);
    draw(field, state, last, last);
  });
  on("pointermove", (event, pad, field, state) => {
    if (last && event.isPrimary) draw(field, state, last, last = cellAt(event, pad, state));
  });
  on("lostpointercapture", () => last = null);

  on("keydown", (event, pad, field, state) => {
    const { key } = event, { size } = state, { pen } = pad, from = pen.at;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (ARROWS[key]) {
      const [across, up] = ARROWS[key];
      pen.at = [from[0] + across, from[1] - up].map((at) => clamp(at, 0.5, size - 0.5));
    } else if (key === " " || key === "Enter") pen.down = !pen.down;
    else if (key === "Delete" || key === "Backspace") {
      clear(field);
      pen.down = false;
    } else return;
    event.preventDefault();
    if (pen.down || (event.shiftKey && ARROWS[key])) draw(field, state, from, pen.at);
    showPen(pad, pen, size);
  });
  on("focusin", (_, pad, __, { size }) => {
    const middle = Math.floor(size / 2) + 0.5;
    showPen(pad, pad.pen = { at: pad.pen?.at ?? [middle, middle], down: false }, size);
  });

  function showPen(pad, { at: [x, y], down }, size) {
    const mark = pad.querySelector(".pen") ?? pad.appendChild(element("span", { role: "status" }));
    mark.className = down ? "pen down" : "pen";
    mark.style.cssText = `left:${100 * x / size}%;top:${100 * y / size}%`;
    const where = [Math.ceil(x), Math.ceil(y)];
    const template = style.strings[down ? "pen_down" : "pen_up"];
    mark.textContent = template.replace(/{}/g, () => where.shift());
  }

  form.box.addEventListener("click", ({ target }) => {
    if (target.matches("[data-action=clear]")) clear(target.parentNode.querySelector("[name]"));
  });
}
