// While Python starts, a long page must leave it the processor. So until then a stylesheet keeps far
// blocks from being laid out, and this unfolds them: first those that come near, and later all.

import { all } from "./query.js";

const FOLDED = ".folding article > :not([data-unfolded])";
const QUICK_MS = 1000; // a download that takes longer leaves time to spare
const LONGEST_WAIT_MS = 6000;
const TURN_MS = 8; // of unfolding, between which the page answers the reader

const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// To measure such an element is to lay it out.
export const isFolded = (element) => Boolean(element.closest(FOLDED));

function figuresStarted() {
  const waiting = () => all("[data-widget]:is([data-state=static], [data-state=loading])");
  return new Promise((resolve) => {
    const watcher = new MutationObserver(() => waiting().length || resolve(watcher.disconnect()));
    for (const figure of waiting()) watcher.observe(figure, { attributeFilter: ["data-state"] });
  });
}

// WebKit has no scroll anchoring.
function keepingPlace(change) {
  const anchor = all("article > *").find((block) => block.getBoundingClientRect().top >= 0);
  const before = anchor?.getBoundingClientRect().top;
  change();
  const shift = anchor?.getBoundingClientRect().top - before;
  if (Math.abs(shift) >= 1) scrollBy({ top: shift, behavior: "instant" });
}

// `fit(blocks)` is called with those that have their true size now.
export async function unfoldInTime(fit) {
  if (!all(FOLDED).length) return;
  const near = new IntersectionObserver((entries) => {
    unfold(entries.filter((entry) => entry.isIntersecting).map((entry) => entry.target));
  }, { rootMargin: "100% 0px" });

  function unfold(blocks) {
    if (!blocks.length) return;
    keepingPlace(() => {
      for (const block of blocks) {
        block.toggleAttribute("data-unfolded", true);
        near.unobserve(block);
      }
      fit(blocks);
    });
  }

  for (const block of all(FOLDED)) near.observe(block);
  // A jump must land where its target will stay.
  addEventListener("click", ({ target }) => target.closest("a[href^='#']") && unfold(all(FOLDED)));

  // Python is at work from the end of its download until the figures have started.
  const started = figuresStarted();
  let python;
  addEventListener("downloaded", () => python = Promise.race([started, after(LONGEST_WAIT_MS)]));
  await Promise.race([started, after(QUICK_MS)]);
  for (let count = 1; all(FOLDED).length; await after(0)) {
    await python;
    const begun = performance.now();
    unfold(all(FOLDED).slice(0, count));
    count = performance.now() - begun < TURN_MS ? 2 * count : Math.ceil(count / 2);
  }
}
