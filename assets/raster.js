// What is too dense to be shapes, as pixels: { data, width, height }, four bytes each, top row first.
// Used at build time, where there is no canvas, and in the page.

import { bytesOf, nth } from "./geometry.js";
import { symbolNamed } from "./marks.js";

const TILE = 4, OPAQUE = 0.99;

// A pixel that several cells share gets their mean colour, so that none is dropped.
export function paintCells({ cells, palette, rows, columns }, across, down) {
  const bytes = bytesOf(cells);
  let colours = new Uint32Array(palette ? bytes.length : bytes.buffer);
  if (palette) {
    const table = new Uint32Array(bytesOf(palette).buffer);
    for (let i = 0; i < bytes.length; i++) colours[i] = table[bytes[i]];
  }
  colours = new Uint8Array(colours.buffer);
  const [width, height] = [Math.min(columns, Math.ceil(across)), Math.min(rows, Math.ceil(down))];
  if (width === columns && height === rows) return { data: colours, width, height };

  const sums = new Float32Array(4 * width * height), counts = new Uint32Array(width * height);
  const bins = Uint32Array.from({ length: columns }, (_, x) => (x + 0.5) * width / columns);
  for (let y = 0, from = 0; y < rows; y++) {
    const row = Math.floor((y + 0.5) * height / rows) * width;
    for (let x = 0; x < columns; x++, from += 4) {
      const to = row + bins[x];
      counts[to]++;
      mix(sums, 4 * to, colours[from], colours[from + 1], colours[from + 2], colours[from + 3]);
    }
  }
  return { data: unmix(sums, (pixel) => 1 / counts[pixel]), width, height };
}

function mix(sums, at, red, green, blue, weight) {
  sums[at] += weight * red;
  sums[at + 1] += weight * green;
  sums[at + 2] += weight * blue;
  sums[at + 3] += weight;
}

function unmix(sums, toAlpha) {
  const data = new Uint8ClampedArray(sums.length);
  for (let at = 0; at < sums.length; at += 4) {
    const weight = sums[at + 3];
    if (!weight) continue;
    for (let c = at; c < at + 3; c++) data[c] = sums[c] / weight;
    data[at + 3] = weight * toAlpha(at / 4);
  }
  return data;
}

function insideOf(symbol, radius) {
  if (radius <= 0) return () => false;
  if (symbol === "circle") return (x, y) => Math.hypot(x, y) < radius;
  const corners = [], corner = (x, y) => corners.push([x, y]);
  const rect = (x, y, w, h) => corners.push([x, y], [x + w, y], [x + w, y + h], [x, y + h]);
  const pen = { moveTo: corner, lineTo: corner, rect, closePath() {} };
  symbolNamed(symbol).draw(pen, Math.PI * radius ** 2);
  return (x, y) => d3.polygonContains(corners, [x, y]);
}

// The pixels that a symbol covers, as offsets from its centre, and how much of each.
function stampOf(symbol, radius, rim) {
  const [outer, inner] = [insideOf(symbol, radius + rim), insideOf(symbol, rim && radius - rim)];
  const reach = Math.ceil((symbol === "circle" ? 1 : 1.8) * (radius + rim));
  const thirds = [-1 / 3, 0, 1 / 3], samples = d3.cross(thirds, thirds);
  const covers = (x, y) => outer(x, y) && !inner(x, y), offsets = d3.range(-reach, reach + 1);
  const share = (x, y) => d3.mean(samples, ([dx, dy]) => +covers(x + dx, y + dy));
  const pixels = d3.cross(offsets, offsets, (y, x) => [x, y, share(x, y)]).filter((p) => p[2]);
  const column = (Type, i) => Type.from(pixels, (pixel) => pixel[i]);
  const [across, down] = [column(Int32Array, 0), column(Int32Array, 1)];
  return { across, down, shares: column(Float32Array, 2), reach };
}

function remembering(make) {
  const made = new Map();
  return (key) => made.get(key) ?? made.set(key, make(key)).get(key);
}

// It is painted from the front to the back, so a dot that is hidden already costs nothing.
class Layer {
  constructor(width, height) {
    Object.assign(this, { width, height, sums: new Float32Array(4 * width * height) });
    this.stride = Math.ceil(width / TILE);
    this.full = new Uint8Array(this.stride * Math.ceil(height / TILE)); // pixels, in each tile
  }

  pixels() {
    return { data: unmix(this.sums, () => 255), width: this.width, height: this.height };
  }

  hides(column, row, reach) {
    const first = (at) => Math.floor((at - reach) / TILE);
    for (let y = first(row); y * TILE <= row + reach; y++) {
      for (let x = first(column); x * TILE <= column + reach; x++) {
        if (this.full[y * this.stride + x] !== TILE * TILE) return false;
      }
    }
    return true;
  }

  stamp({ across, down, shares }, column, row, { r, g, b }, alpha) {
    const { width, height, sums, full, stride } = this;
    for (let k = 0; k < shares.length; k++) {
      const x = column + across[k], y = row + down[k], at = 4 * (y * width + x);
      if (x < 0 || x >= width || y < 0 || y >= height || sums[at + 3] > OPAQUE) continue;
      mix(sums, at, r, g, b, (1 - sums[at + 3]) * alpha * shares[k]);
      if (sums[at + 3] > OPAQUE) full[(y / TILE | 0) * stride + (x / TILE | 0)]++;
    }
  }
}

export function paintDots(marks, scales, frame, density) {
  const layer = new Layer(Math.ceil(frame.width * density), Math.ceil(frame.height * density));
  const colourOf = remembering(d3.rgb);
  for (const { x, y, size, symbol, hollow, color, opacity } of marks.toReversed()) {
    const rim = hollow ? 0.75 * density : 0;
    const stamps = remembering((name) => remembering((r) => stampOf(name, r / 4, rim)));
    const stampAt = (i) => stamps(nth(symbol, i))(Math.round(4 * density * nth(size, i)));
    const common = ![size, symbol].some(Array.isArray) && stampAt(0);
    for (let i = x.length - 1; i >= 0; i--) {
      const left = scales.x(x[i]) * density, top = scales.y(y[i]) * density;
      if (!(left >= 0 && left < layer.width && top >= 0 && top < layer.height)) continue;
      const stamp = common || stampAt(i), column = left | 0, row = top | 0;
      if (layer.hides(column, row, stamp.reach)) continue;
      const colour = colourOf(nth(color, i));
      layer.stamp(stamp, column, row, colour, colour.opacity * nth(opacity, i));
    }
  }
  return layer.pixels();
}

// As touching dots. `indices` are those of its points that matter.
export function paintLine({ x, y, width, color }, indices, scales, frame, density) {
  const layer = new Layer(Math.ceil(frame.width * density), Math.ceil(frame.height * density));
  const stamp = stampOf("circle", Math.max(0.5, density * width / 2), 0), colour = d3.rgb(color);
  const places = indices.map((i) => [scales.x(x[i]) * density, scales.y(y[i]) * density]);
  for (const [[x0, y0], [x1, y1]] of d3.pairs(places)) {
    const steps = Math.min(Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0), 1), 4 * layer.width);
    for (let step = 0; step < steps; step++) {
      const column = Math.floor(x0 + (x1 - x0) * step / steps);
      const row = Math.floor(y0 + (y1 - y0) * step / steps);
      const inside = column >= 0 && column < layer.width && row >= 0 && row < layer.height;
      if (!inside || layer.hides(column, row, stamp.reach)) continue;
      layer.stamp(stamp, column, row, colour, 1);
    }
  }
  return layer.pixels();
}

// The indices that draw the same line: of a run within one column, the ends and the extremes.
export function thinned({ x, y }, scales) {
  const kept = [], columnOf = (i) => isFinite(y[i]) ? Math.round(scales.x(x[i])) : NaN;
  for (let first = 0, last; first < x.length; first = last + 1) {
    const column = columnOf(first);
    let [low, high] = [first, first];
    for (last = first; last + 1 < x.length && columnOf(last + 1) === column; last++) {
      if (y[last + 1] < y[low]) low = last + 1;
      if (y[last + 1] > y[high]) high = last + 1;
    }
    kept.push(...new Set([first, Math.min(low, high), Math.max(low, high), last]));
  }
  return kept;
}

// A bitmap file is its pixels and a header, so a frame does not wait for compression.
export function bitmapAddress({ data, width, height }) {
  const file = new Uint8Array(122 + data.length), view = new DataView(file.buffer);
  const masks = [0xff, 0xff00, 0xff0000, 0xff000000];
  const header = [file.length, 0, 122, 108, width, -height, 0x200001, 3, data.length, 0, 0, 0, 0];
  [...header, ...masks, 0x73524742].forEach((word, i) => view.setUint32(2 + 4 * i, word, true));
  file.set([66, 77]);
  file.set(data, 122);
  if (file.toBase64) return `data:image/bmp;base64,${file.toBase64()}`;
  let text = "";
  for (let i = 0; i < file.length; i += 8192) {
    text += String.fromCharCode.apply(null, file.subarray(i, i + 8192));
  }
  return `data:image/bmp;base64,${btoa(text)}`;
}
