// Links to a figure's present state. They hold its controls' values and its film's frame, never code.

const FRAME = "film.frame"; // no parameter can have this name
const LONGEST_DRAWING = 2000;

export function addLinkButton(widget) {
  const { figure, form, style: { strings } } = widget;
  const button = figure.querySelector("[data-action=link]");
  let timer;
  button.setAttribute("aria-live", "polite");
  button.onclick = async () => {
    const query = new URLSearchParams(widget.lagging ? form.wanted() : form.settled());
    const long = form.states.filter(({ kind, name }) =>
      kind === "canvas" && query.get(name)?.length > LONGEST_DRAWING
    );
    for (const { name } of long) query.delete(name);
    if (form.isFilm && widget.frame !== undefined) query.set(FRAME, widget.frame);
    const hash = `#${figure.id}?${query}`;
    history.replaceState({ ...history.state, followed: true }, "", hash);
    // A path on the reader's own disk is of no use to anybody else.
    const published = location.protocol === "file:" && document.querySelector("[rel=canonical]");
    let note = long.length ? "copied_undrawn" : "copied";
    if (widget.source !== null) note = "copied_unedited";
    try {
      await navigator.clipboard.writeText(new URL(hash, published?.href ?? location.href));
    } catch {
      if (note === "copied") note = "in_address";
    }
    button.textContent = strings[note];
    clearTimeout(timer);
    timer = setTimeout(() => button.textContent = strings.link, note === "copied" ? 2000 : 5000);
  };
}

function followLink(widgets, scrolls = true) {
  const [anchor, ...query] = location.hash.slice(1).split("?");
  const widget = widgets.find(({ figure }) => [figure.id, encodeURI(figure.id)].includes(anchor));
  if (!widget || !query.length) return;
  const values = new Map(new URLSearchParams(query.join("?")));
  const frame = /^\d{1,9}$/.test(values.get(FRAME)) ? +values.get(FRAME) : undefined;
  widget.restart(values, frame);
  history.replaceState({ ...history.state, followed: true }, "");
  for (let block = widget.figure; (block = block.parentNode.closest("details"));) block.open = true;
  if (scrolls) widget.figure.scrollIntoView({ behavior: "instant" });
}

// A link acts when it is opened, and not when Back returns to it: that would undo what came since.
export function followLinks(widgets) {
  followLink(widgets, !history.state?.followed); // after a reload, the reader keeps their place
  addEventListener("hashchange", () => history.state?.followed || followLink(widgets));
  addEventListener("click", ({ target }) => {
    if (target.closest("a")?.href === location.href) followLink(widgets);
  });
}
