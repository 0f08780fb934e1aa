// Added to pages by `serve`: brings the page up to date after a good build, and shows
// what is being built, the warnings, and the faults of a bad one.

const tray = document.createElement("div");
tray.style.cssText = `position: fixed; inset: auto 0 0; z-index: 99; max-height: 50vh;
  overflow: auto; font: 14px/1.5 monospace; color: #fff; overflow-wrap: anywhere`;

function band(tag, id, background) {
  const box = Object.assign(document.createElement(tag), { id });
  box.style.cssText = `margin: 0; padding: 0.6rem 1.5rem; white-space: pre-wrap; font: inherit;
    color: inherit; background: ${background}; border: 0; border-radius: 0`;
  return box;
}

const bands = {
  problem: Object.assign(band("pre", "build-problem", "#7a1c10"), { role: "alert" }),
  warnings: band("pre", "build-warnings", "#6b4a00"),
  progress: band("div", "build-progress", "#1f2a37"),
};
let dismissed = "";
bands.warnings.title = "Click to hide these warnings";
bands.warnings.onclick = () => {
  dismissed = bands.warnings.textContent;
  bands.warnings.remove();
};

function row([text, share]) {
  const line = document.createElement("div");
  const bar = document.createElement("progress");
  if (share) bar.value = share;
  bar.style.cssText = "width: 6rem; margin-right: 0.8rem; vertical-align: middle";
  line.append(bar, text);
  return line;
}

function show({ problem, warnings, progress }) {
  bands.progress.replaceChildren(...progress.map(row));
  const texts = { problem, warnings: problem || warnings === dismissed ? "" : warnings };
  for (const [name, text] of Object.entries(texts)) {
    if (bands[name].textContent !== text) bands[name].textContent = text;
  }
  for (const box of Object.values(bands)) {
    if (!box.textContent) box.remove();
    else if (!box.isConnected) tray.append(box);
  }
  if (!tray.isConnected) document.body.append(tray);
}

// The page as the server has it now: its article's blocks, all the rest, and the build that made it.
async function fetchPage() {
  const response = await fetch(location.pathname);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const blocks = [...page.querySelectorAll(".columns > article > *")];
  for (const part of [...blocks, page.body.lastElementChild]) part.remove();
  const rest = page.documentElement.outerHTML.replace(/\s+/g, " ");
  const sources = blocks.map((block) => block.outerHTML);
  return { blocks, sources, rest, build: response.headers.get("Build") };
}

// An edit to the prose is swapped in, so that Python stays up and widgets keep their state.
function patch(before, after) {
  const old = [...document.querySelectorAll(".columns > article > *")];
  const added = [...after.blocks];
  // Leave the blocks that are the same, at the start and at the end.
  let start = 0;
  while (start < old.length && before.sources[start] === after.sources[start]) start++;
  while (
    Math.min(old.length, added.length) > start &&
    before.sources[old.length - 1] === after.sources[added.length - 1]
  ) {
    old.pop();
    added.pop();
  }
  const [gone, come] = [old.slice(start), added.slice(start)];
  const scripted = "[data-widget], details, h2, h3";
  const isPlain = (block) => !block.matches(scripted) && !block.querySelector(scripted);
  if (before.rest !== after.rest || ![...gone, ...come].every(isPlain)) return false;
  const article = document.querySelector(".columns > article");
  const next = article?.children[old.length];
  document.documentElement.classList.remove("folding"); // or nothing would unfold the new blocks
  gone.forEach((block) => block.remove());
  come.forEach((block) => article.insertBefore(block, next));
  dispatchEvent(new Event("resize"));
  return true;
}

export async function watch(state) {
  show(state);
  let page = await fetchPage();
  if (page.build !== state.build) return location.reload();
  while (true) {
    try {
      const latest = await (await fetch(`/.builds?${state.news}`)).json();
      if (latest.build !== state.build) {
        const fresh = await fetchPage();
        if (!patch(page, fresh)) return location.reload();
        page = fresh;
      }
      state = latest;
      show(state);
    } catch {
      await new Promise((resolve) => setTimeout(resolve, 1000)); // the server may come back
    }
  }
}
