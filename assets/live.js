// Brings a page's widgets to life.

import { Download } from "./download.js";
import { addEditor } from "./editor.js";
import { addScript } from "./elements.js";
import { bytesOf } from "./geometry.js";
import { addHandles } from "./handles.js";
import { addLinkButton, followLinks } from "./links.js";
import { addNotice } from "./notice.js";
import { addPointing } from "./pointing.js";
import { Python } from "./python.js";
import { bitmapAddress } from "./raster.js";
import { addSketching } from "./sketch.js";
import { Store } from "./store.js";
import { addTouch } from "./touch.js";
import { Widget } from "./widget.js";

const settings = JSON.parse(document.getElementById("widgets:").textContent);
const python = new Python(new Download(settings));
const FEATURES = [
  addNotice,
  addEditor,
  addLinkButton,
  addPointing,
  addHandles,
  addSketching,
  addTouch,
];

// KaTeX comes only to a page whose figures have formulas. Without it they are shown as typed.
let texLoading;
const loadTex = () => texLoading ??= settings.tex ? fetchTex() : inflateTex();

const fetchTex = () =>
  new Promise((onload) => {
    const onerror = () => onload(texLoading = undefined);
    addScript({ src: settings.tex, onload, onerror });
  });

async function inflateTex() {
  if (!globalThis.packedTex) return;
  const packed = new Response(bytesOf(globalThis.packedTex)).body;
  const text = await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).text();
  addScript({ text });
}

function attach() {
  const { language, strings, macros } = settings;
  const density = Math.min(Math.max(1, devicePixelRatio), 1.5); // finer costs more than it shows
  const style = { decimal: language.decimal, strings, macros, density, encode: bitmapAddress };
  const page = { python, store: new Store(), language, style, loadTex };
  const widgets = [...document.querySelectorAll("[data-widget]")].map((f) => new Widget(f, page));
  for (const widget of widgets) FEATURES.forEach((add) => add(widget));
  followLinks(widgets);
  for (const widget of widgets) widget.start();
  if (document.querySelector(".card .katex")) loadTex();
}

if (document.readyState === "loading") addEventListener("DOMContentLoaded", attach);
else attach();
