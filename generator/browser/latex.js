// What LaTeX and its common packages have and KaTeX lacks, as KaTeX macros.

import katex from "./node_modules/katex/dist/katex.mjs";

// KaTeX keeps a run of tokens last first.
const spelt = (tokens) =>
  tokens.map(({ text }) => /^\\[a-zA-Z]+$/.test(text) ? `${text} ` : text)
    .reverse().join("");
const argument = (context) => spelt(context.consumeArg().tokens);

function skip(context, text) {
  context.consumeSpaces();
  return context.future().text === text && Boolean(context.popToken());
}

const optional = (context) =>
  skip(context, "[") ? spelt(context.consumeArg(["]"]).tokens) : undefined;

function nameOf(context) {
  const { tokens } = context.consumeArg();
  const [name, ...others] = tokens.filter(({ text }) => text !== " ");
  if (others.length || !name?.text.startsWith("\\")) {
    throw new katex.ParseError(
      "A definition starts with the name of a command",
      tokens.at(-1),
    );
  }
  return name.text;
}

// Unlike KaTeX's own, this may take a name such as \R, which KaTeX has and LaTeX has not.
const newcommand = (replaces) => (context) => {
  skip(context, "*");
  const name = nameOf(context);
  const count = Number(optional(context) ?? 0);
  const fallback = optional(context);
  const { tokens, start } = context.consumeArg();
  if (!Number.isInteger(count)) {
    throw new katex.ParseError("Invalid number of arguments", start);
  }
  if (!replaces && context.isDefined(name)) return "";
  // The lexer's places are those of the definition, and would mislead in another formula.
  for (const token of tokens) token.loc = undefined;
  const body = { tokens, numArgs: count };
  if (fallback === undefined) context.macros.set(name, body, true);
  else {
    context.macros.set(`${name}@`, body, true);
    context.macros.set(
      name,
      (caller) => `${name}@{${optional(caller) ?? fallback}}`,
      true,
    );
  }
  return "";
};

function declareOperator(context) {
  const star = skip(context, "*") ? "*" : "";
  context.macros.set(
    nameOf(context),
    `\\operatorname${star}{${argument(context)}}`,
    true,
  );
  return "";
}

function declareDelimiters(context) {
  const name = nameOf(context),
    left = argument(context),
    right = argument(context);
  context.macros.set(name, (caller) => {
    const grows = skip(caller, "*"), size = optional(caller) ?? "";
    const [before, after] = grows ? ["\\left", "\\right"] : [size, size];
    return `${before}${left}{${argument(caller)}}${after}${right}`;
  }, true);
  return "";
}

function ignorePackage(context) {
  optional(context);
  argument(context);
  return "";
}

export const LATEX = {
  "\\newcommand": newcommand(true),
  "\\renewcommand": newcommand(true),
  "\\providecommand": newcommand(false),
  "\\DeclareMathOperator": declareOperator,
  "\\DeclarePairedDelimiter": declareDelimiters,
  "\\usepackage": ignorePackage,
  "\\require": ignorePackage,
  "\\mbox": "\\text{#1}",
  "\\ensuremath": "\\TextOrMath{$#1$}{#1}",
  "\\nicefrac": "{}^{#1}\\!/_{\\!#2}",
  "\\sfrac": "\\nicefrac",
  "\\qedhere": "",
  "\\xspace": "",
  "\\protect": "",
  "\\displaybreak": "",
};
