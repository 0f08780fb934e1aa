// Asks the page's own worker for each widget's first view, and draws it with the page's own code.

import katex from "./node_modules/katex/dist/katex.mjs";
import { parseHTML } from "./node_modules/linkedom/worker.js";
import { LATEX } from "./latex.js";
import { pngAddress } from "./png.js";
import { input, write } from "./streams.js";

const { parts, questions, seconds, worker: workerCode, d3, drawing, strings, macros, sources } =
  await input().json();
const asModule = (code) => `data:text/javascript,${encodeURIComponent(code)}`;
const run = (code) => (0, eval)(code);

// Without these globals Pyodide takes itself to be in a browser, as it will be.
const disguise = "delete globalThis.process; delete globalThis.Deno; console.log = () => {};";
const worker = new Worker(asModule(disguise + workerCode), { type: "module" });

function reply(limit) {
  return new Promise((resolve) => {
    const message = `the widget did not finish in ${limit} s; look for an endless loop`;
    const timer = setTimeout(() => resolve({ error: { message }, fatal: true }), limit * 1000);
    worker.onmessage = ({ data }) => {
      clearTimeout(timer);
      resolve(JSON.parse(data));
    };
  });
}

parts.forEach(run);
worker.postMessage({ expect: Object.keys(globalThis.payloads) });
for (const [part, data] of Object.entries(globalThis.payloads)) worker.postMessage({ part, data });
const started = reply(300);

globalThis.document = parseHTML("<!doctype html><html><body></body></html>").document;
for (const name of d3) run(Deno.readTextFileSync(`node_modules/${name}/dist/${name}.min.js`));
globalThis.katex = { ...katex, LATEX };
console.warn = () => {}; // of letters that KaTeX has no metrics for
const used =
  "DENSE, drawControls, drawPanels, element, hasCanvas, hasFormula, isPointable, opened, written";
const drawer = await import(asModule(`${drawing}\nexport { ${used} };`));

// A tenth of a pixel is enough, and a page with many charts is a third smaller for it.
const rounded = (html) =>
  html.replace(/<(?:svg|g|path|circle|rect|line|text|image) [^>]*>/g, (tag) =>
    tag.replace(
      / (d|transform|c?[xy][12]?|width|height)="[^"]*"/g,
      (attribute) => attribute.replace(/\d+\.\d{2,}(e-\d+)?/g, (number) => +(+number).toFixed(1)),
    ));
const html = (elements) => elements.map((element) => element.outerHTML).join("");

function drawn(answer, language) {
  try {
    return draw(answer, language);
  } catch ({ message }) {
    return { error: { message } };
  }
}

// What the reader can point at before Python has come. Dense marks wait for it.
function pointableIn({ x, y, marks }) {
  const slim = (mark) => {
    const { names, rows, columns, marked } = mark.style;
    const count = Math.max(drawer.opened(mark).x?.length, names?.length ?? 0);
    const spec = { ...mark, x1: undefined, x2: undefined, y1: undefined };
    return drawer.isPointable(mark) && count <= drawer.DENSE
      ? { ...spec, style: { names, rows, columns, marked } }
      : null;
  };
  const kept = marks.map(slim);
  return (kept.some(Boolean) || marks.some(({ sets }) => sets)) && { x, y, marks: kept };
}

function draw({ controls, panels, readout, film, untranslated }, { decimal, code, labels }) {
  const typed = controls.filter(({ kind }) => kind === "text").map(({ value }) => value);
  const style = { decimal, strings: strings[code], macros, typed, density: 1, encode: pngAddress };
  const strictly = { ...style, strict: true };
  const charts = drawer.drawPanels({ panels, controls, film }, ["desk", "phone"], strictly);
  panels.forEach((panel, i) => {
    const spec = panel.marks && pointableIn(panel);
    if (spec) charts[i].setAttribute("data-spec", JSON.stringify(spec));
  });
  const output = drawer.element("output", {}, ...drawer.written(readout, strictly));
  // Other views may have other formulas, and a single file needs to know their fonts.
  const lines = [...sources, ...Object.values(labels)].flatMap((s) => s.split("\n"));
  const foreseen = lines.filter((line) => drawer.hasFormula(line));
  const likely = foreseen.flatMap((line) => drawer.written(line.replaceAll("\\\\", "\\"), style));
  const hasTex = foreseen.length > 0 || drawer.hasFormula([controls, panels, readout], typed);
  return {
    controls: html(drawer.drawControls(controls, Boolean(film), strictly)),
    panels: rounded(html(charts)),
    wide: panels.every((panel) => panel.marks && !panel.wide) &&
      (drawer.hasCanvas(controls) ? panels.length > 1 : panels.length % 3 === 0),
    readout,
    typeset_readout: output.innerHTML,
    has_tex: hasTex,
    formulas: html(likely.filter((part) => part.outerHTML)),
    shared: controls.filter(({ shared }) => shared).map((state) => [state.name, state.default]),
    untranslated,
  };
}

const answers = [];
let answer = await started;
if (answer.error) answers.push(answer);
for (const question of questions) {
  if (answer.fatal) break;
  worker.postMessage({ question: JSON.stringify(question) });
  answer = await reply(seconds);
  answers.push(answer.panels ? drawn(answer, question.language) : answer);
}
write(JSON.stringify(answers));
Deno.exit();
