// Where a chart's data lies. Used at build time and in the page.

export function bytesOf(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

const openedMarks = new WeakMap();

// A `MarkSpec` as one flat object, with its coordinates as arrays.
export function opened(spec) {
  if (!openedMarks.has(spec)) {
    const { kind, sets, style, ...columns } = spec;
    const mark = { kind, sets, ...style };
    for (const name in columns) mark[name] = new Float64Array(bytesOf(columns[name]).buffer);
    openedMarks.set(spec, mark);
  }
  return openedMarks.get(spec);
}

// A mark's colour, size or name is one for all its points, or one for each.
export const nth = (setting, i) => Array.isArray(setting) ? setting[i] : setting;

export const clamp = (value, a, b) => Math.min(Math.max(value, Math.min(a, b)), Math.max(a, b));

function scaleOf({ limits, log }, from, to) {
  const [bend, unbend] = log ? [Math.log, Math.exp] : [(value) => value, (value) => value];
  const [first, last] = limits.map((end) => bend(end));
  const scale = (value) => from + (bend(value) - first) / (last - first) * (to - from);
  scale.invert = (at) => unbend(first + (at - from) / (to - from) * (last - first));
  return scale;
}

// From the data's coordinates to the drawing's units.
export const scalesOf = (panel, { left, right, top, bottom }) => ({
  x: scaleOf(panel.x, left, right),
  y: scaleOf(panel.y, bottom, top),
});

// For an HTML element that lies over the drawing.
export const placed = (x, y, { width, height }) =>
  `left:${+(100 * x / width).toFixed(2)}%;top:${+(100 * y / height).toFixed(2)}%`;
