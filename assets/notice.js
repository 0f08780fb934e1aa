// Says, beside the controls, whatever keeps a figure from being what its controls and caption say.

import { element } from "./elements.js";

// An answer that comes sooner than this is not worth a flicker.
const PATIENCE_MS = 250;

export function addNotice(widget) {
  const { figure, screen, language, python: { download }, style: { strings } } = widget;
  const words = element("span", { role: "status" });
  const share = element("span", { "aria-hidden": "true" });
  const retry = element("button", { type: "button", "data-action": "retry" }, strings.retry);
  const notice = element("p", { hidden: true }, words, share, retry);
  screen.box.before(element("div", { class: "notice" }, notice));
  retry.onclick = () => download.retry();
  let timer, overdue = false;

  function reason() {
    const { python, busy, lagging, film, error } = widget;
    if (widget.halted) return "halted";
    if (busy && python.holdsUp(widget) && download.failed) return "no_download";
    if (busy && python.holdsUp(widget) && lagging) return "starting";
    if (busy && lagging && (overdue || film?.seeking)) return "running";
    if (film?.ended && !error) return "the_end";
    return widget.source === null ? null : "edited";
  }

  function show() {
    if (!widget.busy || widget.python.holdsUp(widget)) settle();
    else timer ??= setTimeout(() => show(overdue = true), PATIENCE_MS);
    const key = reason(), { error, lagging } = widget;
    const loading = download.percent < 100 ? ` ${download.percent}${language.percent}` : "";
    const text = key ? strings[key] : "";
    notice.hidden = !key;
    retry.hidden = key !== "no_download";
    if (words.textContent !== text) words.textContent = text;
    share.textContent = key === "starting" ? loading : "";
    const corner = figure.querySelector(".status");
    if (corner) corner.textContent = key ? "" : strings.loading + loading;
    const waits = lagging && (!widget.busy || !["edited", "the_end", null].includes(key));
    figure.toggleAttribute("data-waiting", waits);
    screen.box.classList.toggle("outdated", waits || (!!error && error.reason !== "no_python"));
  }

  function settle() {
    clearTimeout(timer);
    [timer, overdue] = [undefined, false];
  }

  widget.addEventListener("answer", settle);
  widget.addEventListener("change", show);
  download.addEventListener("change", show);
}
