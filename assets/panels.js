// A widget's panels: charts with their legends, and tables. Used at build time and in the page.

import { drawChart } from "./chart.js";
import { element, shape } from "./elements.js";
import { nth } from "./geometry.js";
import { BROAD, HALF, layOut } from "./layout.js";
import { symbolNamed } from "./marks.js";
import { written } from "./tex.js";

function swatch(kind, { symbol, hollow, dashed, color }) {
  const round = kind === "dots" || kind === "handle";
  const filled = kind === "bars" || (kind === "dots" && !hollow);
  const outline = d3.symbol(symbolNamed(round ? nth(symbol, 0) ?? "circle" : "square"), 60)();
  return shape(
    "svg",
    { viewBox: "-9 -7 18 14", "aria-hidden": "true" },
    shape("path", {
      d: round || kind === "bars" ? outline : "M-9 0H9",
      fill: filled ? nth(color, 0) : "none",
      stroke: filled ? "none" : nth(color, 0),
      "stroke-width": 1.8,
      "stroke-dasharray": dashed && "4 3",
    }),
  );
}

// The key to a heat map's colours.
function drawRamp({ style: { stops, ends, label } }, style) {
  const word = (text) => element("span", {}, ...written(text, style));
  const ramp = element("i", { style: `background:linear-gradient(90deg,${stops})` });
  const heading = label && word(`${label}:\xa0`);
  return element("span", { class: "ramp" }, heading, word(ends[0]), ramp, word(ends.at(-1)));
}

// Marks with one label share an entry, in which their swatches lie over each other.
function drawLegend(marks, style) {
  const plain = marks.filter(({ kind, style }) => kind !== "heatmap" && style.label);
  const labelled = d3.group(plain, (mark) => mark.style.label);
  const keys = [...labelled].map(([label, group]) => {
    const [first, ...others] = group.map((mark) => swatch(mark.kind, mark.style));
    const unlike = others.filter((_, i) => group[i + 1].kind !== group[0].kind);
    first.append(...unlike.slice(0, 1).map((other) => other.firstChild));
    return element("span", {}, first, element("span", {}, ...written(label, style)));
  });
  const ramps = marks.filter((mark) => mark.style.ends?.length).map((map) => drawRamp(map, style));
  return keys.length + ramps.length && element("p", { class: "legend" }, ...ramps, ...keys);
}

function drawTable({ title, header, rows, marked }, style) {
  const cell = (text, scope) =>
    element(text && scope ? "th" : "td", { scope: text ? scope : null }, ...written(text, style));
  const row = ([name, ...cells], i) =>
    element(
      "tr",
      { class: i === marked && "marked" },
      cell(name, "row"),
      ...cells.map((text) => cell(text)),
    );
  const table = element(
    "table",
    {},
    title && element("caption", {}, ...written(title, style)),
    element("thead", {}, element("tr", {}, ...header.map((text) => cell(text, "col")))),
    element("tbody", {}, ...rows.map(row)),
  );
  return element("div", { class: "panel row scroll", tabindex: 0 }, table);
}

// `screens` are "desk" and "phone". The build draws for both, and CSS picks one.
export function drawPanels({ panels, controls, film }, screens, style) {
  const sizes = layOut(panels, controls, Boolean(film));
  return panels.map((panel) => {
    if (!panel.marks) return drawTable(panel, style);
    const { chart, desk, phone } = sizes.get(panel);
    const plots = screens.map((screen) => {
      const plot = drawChart(chart, { desk, phone }[screen], style);
      if (screens.length > 1) plot.classList.add(screen);
      return plot;
    });
    const traits = {
      row: desk.width === BROAD,
      half: phone.width === HALF,
      unfiltered: panel.marks.some(({ style }) => style.cells),
    };
    return element(
      "div",
      { class: ["panel chart", ...Object.keys(traits).filter((name) => traits[name])].join(" ") },
      panel.title && element("p", { class: "title" }, ...written(panel.title, style)),
      ...plots,
      drawLegend(panel.marks, style),
    );
  });
}
