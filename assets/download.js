// Fetches the parts of Python, in the order of need, and hands them to workers. When a request fails
// or hangs it tries again by itself, and then waits for `retry()`. Its event is "change".

import { addScript } from "./elements.js";

const PAUSES_MS = [300, 1500, 4000];
const SILENT_SECONDS = 12;
// The next request is made this many bytes before the end of one, so that the link never idles.
const LEAD = 250_000;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// `fetch` tells its progress, but reaches nothing from disk, from a sandbox, or under some policies.
let canFetch = globalThis.origin.startsWith("http");
addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
  if (effectiveDirective === "connect-src") canFetch = false;
});

// Counts ticks and not time: a page too busy to read its download must not take it for dead.
function watchdog(seconds, giveUp) {
  let ticks = 0;
  const timer = setInterval(() => ++ticks >= seconds && giveUp(), 1000);
  return { feed: () => ticks = 0, stop: () => clearInterval(timer) };
}

// What was fetched may be a page of error, or of a captive portal, which answers with success.
function payloadOf(script) {
  const start = script.indexOf('"] = "', script.indexOf("globalThis.payloads"));
  if (start < 0 || !script.trimEnd().endsWith('";')) throw new Error("this is no part of Python");
  return script.slice(start + 6, script.lastIndexOf('"'));
}

async function fetchPart({ src }, tries, heard) {
  const request = new AbortController();
  const silence = watchdog(SILENT_SECONDS, () => request.abort());
  let bytes = 0;
  const counter = new TransformStream({
    transform(chunk, stream) {
      silence.feed();
      heard(bytes += chunk.length);
      stream.enqueue(chunk);
    },
  });
  const cache = tries ? "reload" : "force-cache"; // its name changes with its content
  const script = await fetch(src, { signal: request.signal, cache, priority: "low" })
    .then(({ body }) => new Response(body.pipeThrough(counter)).text())
    .finally(silence.stop);
  return payloadOf(script);
}

async function runPart({ name, src }, tries, heard) {
  heard(Infinity);
  let silence;
  await new Promise((onload, onerror) => {
    // Under the same address, it would only join the request that hangs.
    if (tries) src += `?try=${tries}`;
    addScript({ src, onload, onerror });
    silence = watchdog(SILENT_SECONDS * (tries + 1), onerror);
  }).finally(() => silence.stop());
  if (name === "charts" && !globalThis.d3) throw new Error(src);
  return globalThis.payloads?.[name];
}

// A single file holds each part as text, which is whole once something follows it.
function inlined(name) {
  const holder = document.querySelector(`[data-part="${name}"]`);
  return holder?.nextSibling && holder.textContent;
}

function readPart(name) {
  return new Promise((resolve) => {
    const parser = new MutationObserver(() => {
      const script = inlined(name);
      if (!script) return;
      parser.disconnect();
      resolve(payloadOf(script));
    });
    parser.observe(document.body, { childList: true });
  });
}

export class Download extends EventTarget {
  percent = 0;
  failed = false; // it has given up, until `retry()`
  #again = Promise.withResolvers();
  #parts; // each with its name and `arrival`, a promise of its base64

  // On the site, each part is a script named after it.
  constructor({ parts, sizes = [], charts }) {
    super();
    this.#parts = parts.length
      ? this.#queue([...parts, charts], sizes)
      : this.#read(globalThis.heldParts);
    Promise.all(this.#parts.map((part) => part.arrival))
      .then(() => this.#change({ percent: 100, failed: false }));
    addEventListener("online", () => this.retry());
  }

  retry() {
    this.#again.resolve();
    this.#again = Promise.withResolvers();
    this.#change({ failed: false });
  }

  // A new Python. It gets the parts as they come, however many tries that takes.
  startWorker(onPart) {
    // From a blob: URL, a module worker fails without a word on a page opened from disk.
    const source = `data:text/javascript,${encodeURIComponent(WORKER_SOURCE)}`;
    const worker = new Worker(source, { type: "module" });
    const parts = this.#parts.filter(({ name }) => name !== "charts");
    worker.postMessage({ expect: parts.map(({ name }) => name) });
    parts.forEach(async ({ name, arrival }) => {
      worker.postMessage({ part: name, data: await arrival });
      onPart();
    });
    return worker;
  }

  #change(state) {
    Object.assign(this, state);
    this.dispatchEvent(new Event("change"));
    // The page holds its pictures and its far blocks back until then.
    if (this.percent === 100 || this.failed) dispatchEvent(new Event("downloaded"));
  }

  // Python starts while the browser reads the rest of the file.
  #read(names) {
    const checkWhole = () => names.every(inlined) || this.#change({ failed: true });
    addEventListener("DOMContentLoaded", checkWhole);
    return names.map((name) => ({ name, arrival: readPart(name) }));
  }

  // One after another, so that Python starts up while NumPy is on its way.
  #queue(sources, sizes) {
    const nameOf = (src) => src.split("/").pop().split(".")[0];
    const parts = sources.map((src, i) => ({
      src,
      name: nameOf(src),
      size: sizes[i] ?? 0,
      got: 0,
    }));
    const first = parts.filter(({ name }) => !name.startsWith("later"));
    // The text and its styles come first. A font may hang, so nothing waits for one.
    let turn = new Promise((resolve) => {
      const styles = document.querySelector("link[rel=stylesheet]");
      if (styles?.sheet || document.readyState !== "loading") resolve();
      styles?.addEventListener("load", resolve);
      addEventListener("DOMContentLoaded", resolve);
    });
    for (const part of [...first, ...parts.filter((part) => !first.includes(part))]) {
      const { promise, resolve } = Promise.withResolvers();
      part.arrival = turn.then(() => this.#fetch(part, resolve));
      turn = part === first.at(-1) ? Promise.all(first.map((part) => part.arrival)) : promise;
    }
    // The article's own part is held back for the charts, so that every answer can be drawn.
    const [article, charts] = ["article", "charts"].map((n) => parts.find((p) => p.name === n));
    const own = article.arrival;
    article.arrival = charts.arrival.then(() => own);
    return parts;
  }

  async #fetch(part, nearlyDone) {
    const heard = (bytes) => {
      if (part.size - bytes < LEAD) nearlyDone();
      if (bytes <= part.size) this.#count(part, bytes);
    };
    for (let tries = 0;; tries++) {
      try {
        heard(0);
        const load = canFetch && part.name !== "charts" ? fetchPart : runPart;
        const data = await load(part, tries, heard);
        heard(part.size);
        return data;
      } catch {
        if (tries >= PAUSES_MS.length) this.#change({ failed: true });
        await (this.failed ? this.#again.promise : pause(PAUSES_MS[tries]));
      }
    }
  }

  #count(part, bytes) {
    part.got = bytes;
    const sum = (key) => this.#parts.reduce((total, part) => total + part[key], 0);
    const percent = Math.min(99, Math.floor(100 * sum("got") / sum("size")));
    if (percent > this.percent) this.#change({ percent });
  }
}
