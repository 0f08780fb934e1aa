// What CSS cannot fit by itself: margin notes, and what is wider than the column.

import { isFolded, unfoldInTime } from "./folding.js";
import { all } from "./query.js";

const markOf = (note) => document.querySelector(`.note-mark [href="#${note.id}"]`);

// A note follows its paragraph. In the margin, lift it to the line that refers to it.
function alignNotes() {
  const notes = all("article .note").filter((note) => !isFolded(note) && !isFolded(markOf(note)));
  for (const note of notes) note.style.translate = "";
  const wide = all("article .wide").filter((figure) => !isFolded(figure));
  const obstacles = wide.map((figure) => figure.getBoundingClientRect().bottom);
  let floor = -Infinity;
  const lifts = notes.map((note) => {
    if (getComputedStyle(note).float === "none") return 0;
    const { top, height } = note.getBoundingClientRect();
    const mark = markOf(note).getBoundingClientRect();
    const wanted = Math.min(top, Math.max(mark.top, floor, ...obstacles.filter((y) => y <= top)));
    floor = wanted + height + 12;
    return wanted - top;
  });
  notes.forEach((note, i) => note.style.translate = `0 ${lifts[i]}px`);
}

// What is wider than the column scrolls in place, and the keyboard must reach it to scroll it.
function markOverflows(blocks) {
  const within = (selector) =>
    blocks.flatMap((block) => [block, ...block.querySelectorAll(selector)])
      .filter((found) => found.matches(selector));
  const column = document.querySelector("article")?.clientWidth;
  for (const formula of within(".katex.scroll")) {
    formula.classList.remove("scroll");
    formula.removeAttribute("tabindex");
  }
  if (column < 600) {
    const long = within(".katex-base").filter((part) =>
      !isFolded(part) && part.offsetWidth > column - 40 && !part.closest(".scroll")
    );
    for (const part of long) part.closest(".katex").classList.add("scroll");
  }
  const boxes = within(".scroll:not(.panel)");
  const mayOverflow = (box) => isFolded(box) || box.scrollWidth > box.clientWidth;
  const overflowing = new Set(boxes.filter(mayOverflow));
  for (const box of boxes) {
    if (overflowing.has(box)) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
}

function fit(blocks) {
  markOverflows(blocks);
  alignNotes();
}

export function keepFitting() {
  const fitAll = () => fit([document.body]);
  document.fonts.ready.then(fitAll);
  // A block that unfolds may be the first to need a font.
  document.fonts.addEventListener("loadingdone", fitAll);
  addEventListener("resize", fitAll);
  addEventListener("toggle", fitAll, { capture: true });
  unfoldInTime(fit);
}
