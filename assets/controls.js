// Native controls from Python's `ControlState`s. Used at build time and in the page.
// Each has one field, which bears its name and its state, and says "input" when it changes.

import { drawInk } from "./drawing.js";
import { element } from "./elements.js";
import { hasFormula, numeral, spelt, written } from "./tex.js";

const pushButton = (attributes, ...children) =>
  element("button", { type: "button", ...attributes }, ...children);

function drawOptions({ groups, value }, style) {
  return groups.flatMap(([heading, options]) => {
    const drawn = options.map(([key, label]) =>
      element("option", { value: key, selected: key === value }, spelt(label, style))
    );
    return heading ? [element("optgroup", { label: spelt(heading, style) }, ...drawn)] : drawn;
  });
}

// Of a slider: where its thumb stands for a value, and what is written beside it.
const positionOf = ({ values }, value) => values ? values.indexOf(value) : value;
const sliderText = ({ texts, unit }, position, style) =>
  texts?.[position] ?? numeral(position, style) + spelt(unit, style);

function drawPlay({ strings }) {
  const state = { "aria-label": strings.play, "aria-pressed": "false" };
  return pushButton({ class: "play", "data-action": "play", ...state });
}

// Each takes the state, the field's common attributes and the caption.
const CONTROLS = {
  range(state, field, caption, style) {
    const { min, max, step } = state, value = positionOf(state, state.value);
    const text = sliderText(state, value, style);
    const slider = { type: "range", ...field, min, max, step, value, "aria-valuetext": text };
    const shown = element("span", { class: "value", "aria-hidden": "true" }, text);
    // For a finger, which is wider than a step. Keys and screen readers step the slider itself.
    const nudge = (name, sign) =>
      pushButton({ class: `nudge ${name}`, tabindex: -1, "aria-hidden": "true" }, sign);
    return [
      state.play && drawPlay(style),
      element("label", {}, caption, shown, element("input", slider)),
      nudge("less", "−"),
      nudge("more", "+"),
    ];
  },
  select: (state, field, caption, style) => [
    element("label", {}, caption, element("select", field, ...drawOptions(state, style))),
  ],
  checkbox({ value }, field, caption) {
    const box = element("input", { type: "checkbox", ...field, checked: value === "true" });
    return [element("label", {}, box, caption)];
  },
  button: ({ value }, { autocomplete: _, ...field }, caption) => [
    pushButton({ ...field, value }, caption),
  ],
  text({ value, limit }, field, caption) {
    const typing = { maxlength: limit, spellcheck: "false", autocapitalize: "off" };
    const input = element("input", { type: "text", ...field, ...typing, value });
    return [element("label", {}, caption, input)];
  },
  canvas({ label, value, size }, { "aria-label": _, ...field }, caption, style) {
    const pad = {
      ...{ class: "pad", role: "application", tabindex: 0 },
      ...{ "aria-label": spelt(label, style), "aria-description": style.strings.keys_canvas },
    };
    return [
      caption,
      element("div", pad, drawInk(value, size)),
      pushButton({ "data-action": "clear" }, style.strings.clear),
      element("input", { type: "hidden", ...field, value }),
    ];
  },
};

function drawControl(state, style) {
  const { kind, name, label, value, groups: _, ...rest } = state;
  const field = {
    ...{ name, autocomplete: "off", "aria-label": hasFormula(label) && spelt(label, style) },
    "data-control": JSON.stringify({ kind, name, label, value, ...rest }),
  };
  if (kind === "position") return element("input", { type: "hidden", ...field, value });
  const caption = element("span", { class: "caption" }, ...written(label, style));
  const parts = CONTROLS[kind](state, field, caption, style);
  return element("div", { class: `control ${kind}` }, ...parts);
}

export function drawControls(states, isFilm, style) {
  const label = style.strings.restart;
  const film = isFilm && element(
    "div",
    { class: "control film" },
    drawPlay(style),
    pushButton({ class: "rewind", "data-action": "restart", "aria-label": label, title: label }),
  );
  return [film, ...states.map((state) => drawControl(state, style))].filter(Boolean);
}

export function readControl(field, state) {
  if (state.kind === "checkbox") return `${field.checked}`;
  return state.values?.[field.value] ?? field.value;
}

// Changes a control in place: a new element would lose the reader's focus and grip.
export function updateControl(field, state, value, style) {
  const { kind, min, max, step } = state;
  if (kind === "checkbox") return void (field.checked = value === "true");
  if (state.groups && field.offered !== `${state.groups}`) {
    const offered = state.groups.flatMap(([, options]) => options.map(([key]) => key));
    const held = [...field.options].map((option) => option.value);
    if (field.offered || `${offered}` !== `${held}`) {
      field.replaceChildren(...drawOptions(state, style));
    }
    field.offered = `${state.groups}`;
  }
  if (kind === "range") Object.assign(field, { min, max, step });
  const wanted = `${positionOf(state, value)}`;
  if (field.value !== wanted) field.value = wanted;
  const text = kind === "range" ? sliderText(state, field.value, style) : value;
  if (text === field.shown) return;
  field.shown = text;
  if (kind === "range") {
    field.previousElementSibling.textContent = text;
    field.setAttribute("aria-valuetext", text);
  }
  if (kind === "canvas") {
    field.parentNode.querySelector(".pad svg").replaceWith(drawInk(value, state.size));
  }
}

export function setField(field, value) {
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}
