// What every page does: its theme, a second try for its figures, and the parts imported here.

import { addScript } from "./elements.js";
import { keepFitting } from "./fitting.js";
import { addMenu } from "./menu.js";
import { keepPlace } from "./place.js";
import { addPreviews } from "./previews.js";
import { preparePaper } from "./print.js";
import { all } from "./query.js";

function addThemeSwitch() {
  const button = document.querySelector("button.theme");
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => dataset.theme ? dataset.theme === "dark" : system.matches;
  const reflect = () => button.setAttribute("aria-pressed", isDark());
  button.onclick = () => {
    dataset.theme = isDark() ? "light" : "dark";
    reflect();
    try {
      localStorage.theme = dataset.theme;
    } catch { /* with storage off, the choice lasts for this page */ }
  };
  system.onchange = reflect;
  reflect();
}

// The figures' script is asked for again, a few times by itself and then whenever the reader says.
function retryFigures() {
  let script = document.querySelector("script[async][src*='/live.']");
  const retry = (pauses) => {
    if (!script || !all("[data-state=static]").length) return;
    const { src } = script;
    script = null; // while a request is out, so that it cannot run twice
    const onerror = ({ target }) => {
      script = target;
      if (pauses.length) setTimeout(retry, pauses[0], pauses.slice(1));
    };
    addScript({ src, onerror });
  };
  addEventListener("load", () => retry([1500, 4000]));
  for (const link of all(".unloaded a")) {
    link.onclick = (event) => {
      if (!script || document.readyState !== "complete") return; // it hangs: reload the page
      event.preventDefault();
      retry([]);
    };
  }
}

addThemeSwitch();
addPreviews();
addMenu();
retryFigures();
preparePaper();
keepFitting();
keepPlace();
