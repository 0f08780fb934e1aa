// Each line of input is the site's macros and a page's formulas. The answer is its length on a line,
// then their HTML with a zero byte after each, and then "independent" if none of them defined a
// macro or was refused. A refused formula gives "!POSITION REASON".

import katex from "./node_modules/katex/dist/katex.mjs";
import { LATEX } from "./latex.js";
import { markup } from "./serialise.js";
import { lines, write } from "./streams.js";

// KaTeX warns of each letter that it has no metrics for, such as "ł". The page's fonts have them.
console.warn = () => {};

const DEFINED =
  /\\(?:(?:re)?newcommand|providecommand|Declare\w+|[gex]?def|let)\*?\s*\{?\s*(\\\w+)/g;
// The longest run of symbols that is kept on one line. It must fit a phone.
const MAX_UNBROKEN = 26;
const MAX_SEEN = 2000;

function trust({ command }) {
  throw new Error(`${command} is not allowed in a formula`);
}

const firstSymbol = (node) => node.children?.length ? firstSymbol(node.children[0]) : node.text;
const isClosing = (atom) => atom.hasClass("mclose") && firstSymbol(atom) !== "!";
const isBar = (atom) => atom.hasClass("mord") && ["∣", "∥"].includes(firstSymbol(atom));

// KaTeX lets a line break after any relation or operation. Join the parts that brackets span.
function keepBracketsWhole(html) {
  if (html.children.length < 2) return;
  const parts = [];
  let depth = 0, inBars = false;
  for (const part of html.children) {
    const last = parts.at(-1);
    const joins = (depth > 0 || inBars) &&
      [last, part].every((p) => p.hasClass("katex-base"));
    for (const atom of part.children) {
      if (atom.hasClass("mopen")) depth++;
      else if (isClosing(atom)) depth = Math.max(depth - 1, 0);
      else if (isBar(atom)) inBars = !inBars;
    }
    if (joins && length(last) + length(part) <= MAX_UNBROKEN) {
      last.children.push(...part.children);
    } else parts.push(part);
  }
  html.children = parts;
}

function length(node) {
  if (node.text) return node.text.replace("\u200b", "").length;
  if (!node.hasClass) return 0; // a drawn shape, such as the sign of a root
  const inner = (node.children ?? []).reduce(
    (sum, child) => sum + length(child),
    0,
  );
  return node.hasClass("msupsub") || node.hasClass("mfrac") ? inner / 2 : inner;
}

// What a formula is typeset in. `missing` are the names that refused formulas should have defined.
// `seen` has the formulas met under these very macros, with the HTML of those met twice.
function newScope({ macros, missing = [], seen = new Map() }) {
  const defined = Object.values(macros);
  return {
    macros: { ...macros },
    defined,
    missing: new Set(missing),
    seen,
    isIndependent: true,
  };
}

function forgetIfRedefined(scope) {
  const now = Object.values(scope.macros), before = scope.defined;
  if (
    now.length === before.length && now.every((macro, n) => macro === before[n])
  ) return;
  Object.assign(scope, { defined: now, seen: new Map(), isIndependent: false });
}

function render(tex, displayMode, macros) {
  // Only a definition may outlive its formula: a colour must not.
  const globalGroup = /\\(def|let)\b/.test(tex);
  const options = { displayMode, macros, globalGroup, trust, strict: false };
  const tree = katex.__renderToDomTree(tex, options);
  if (!displayMode) keepBracketsWhole(tree.children[1]);
  return markup(tree);
}

// Empty where the fault only follows from one that has been reported.
function refusal(tex, error, missing) {
  const reason = error.rawMessage ?? error.message;
  const name = reason.match(/^Undefined control sequence: (.*)/)?.[1];
  const isReported = missing.has(name);
  for (const [, defined] of tex.matchAll(DEFINED)) missing.add(defined);
  if (name) missing.add(name);
  return isReported ? "" : `!${error.position ?? 0} ${reason}`;
}

// With a zero byte after it.
function typeset(tex, displayMode, scope) {
  const { seen } = scope, key = `${displayMode} ${tex}`;
  if (seen.get(key)) return seen.get(key);
  try {
    const html = `${render(tex, displayMode, scope.macros)}\0`;
    forgetIfRedefined(scope);
    if (seen.size >= MAX_SEEN) seen.clear();
    if (scope.seen === seen) seen.set(key, seen.has(key) ? html : null);
    return html;
  } catch (error) {
    forgetIfRedefined(scope);
    scope.isIndependent = false;
    return `${refusal(tex, error, scope.missing)}\0`;
  }
}

const encoder = new TextEncoder();
let buffer = new Uint8Array(1 << 20);

// Each formula is encoded at once, so that its many small strings die young.
function answer(formulas, scope) {
  let size = 0;
  function add(text) {
    if (size + 3 * text.length > buffer.length) {
      const larger = new Uint8Array(2 * size + 3 * text.length);
      larger.set(buffer.subarray(0, size));
      buffer = larger;
    }
    size += encoder.encodeInto(text, buffer.subarray(size)).written;
  }
  for (const [tex, displayMode] of formulas) {
    add(typeset(tex, displayMode, scope));
  }
  if (scope.isIndependent) add("independent");
  return buffer.subarray(0, size);
}

let sitePreamble, site;
for await (const line of lines()) {
  if (/\\(ce|pu)\b/.test(line)) {
    await import("./node_modules/katex/dist/contrib/mhchem.mjs");
  }
  const [preamble, formulas] = JSON.parse(line);
  if (preamble !== sitePreamble) {
    sitePreamble = preamble;
    site = newScope({ macros: LATEX });
    typeset(preamble, false, site);
  }
  const bytes = answer(formulas, newScope(site));
  write(`${bytes.length}\n`);
  write(bytes);
}
