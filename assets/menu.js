// Keeps the contents and the languages in reach: in the margin, or behind a button in the corner.

import { element } from "./elements.js";
import { all } from "./query.js";

function copyOf(original, className) {
  const copy = Object.assign(original.cloneNode(true), { className });
  for (const named of copy.querySelectorAll("[id]")) named.removeAttribute("id");
  return copy;
}

// The page that is open needs no link, and following one would lose the place.
function languagesOf(masthead) {
  const row = element("p", { class: "languages" });
  row.append(...masthead.cloneNode(true).children);
  row.querySelector("[aria-current]").removeAttribute("href");
  return row;
}

function followReader(lists) {
  const entries = lists.map((list) => [...list.querySelectorAll("a")]);
  const headings = entries[0].map((a) => document.getElementById(a.getAttribute("href").slice(1)));
  const passed = (heading) =>
    heading.checkVisibility() && heading.getBoundingClientRect().top < 160;
  addEventListener("scroll", () => {
    const current = headings.findLastIndex(passed);
    for (const links of entries) {
      links.forEach((link, i) => link.ariaCurrent = i === current ? "location" : null);
    }
  }, { passive: true });
}

// What the masthead offers is repeated once it is gone. The button makes way for a live figure.
function revealWhenNeeded(button) {
  const masthead = new IntersectionObserver((entries) => {
    document.body.classList.toggle("reading", !entries.at(-1).isIntersecting);
  });
  masthead.observe(document.querySelector(".masthead"));
  const beneath = new Set();
  const corner = new IntersectionObserver((entries) => {
    for (const entry of entries) beneath[entry.isIntersecting ? "add" : "delete"](entry.target);
    button.classList.toggle("aside", beneath.size > 0);
  }, { rootMargin: "-91% 0px -1% 0px" });
  for (const card of all(".card")) corner.observe(card);
}

export function addMenu() {
  const [languages, contents] = [".masthead nav", ".contents ol"].map((part) => all(part)[0]);
  if (!all(".columns").length || !(languages || contents)) return;
  const names = [document.getElementById("contents:")?.textContent, languages?.ariaLabel];
  const name = names.filter(Boolean).join(", ");
  const menu = element("nav", { class: "menu", popover: "auto", "aria-label": name });
  const button = element("button", { class: "menu-button", "aria-label": name, title: name });
  button.popoverTargetElement = menu;
  if (languages) menu.append(languagesOf(languages));
  if (contents) menu.append(copyOf(contents, "entries"));
  if (contents) followReader([contents, menu.lastChild]);
  if (contents && languages) contents.after(languagesOf(languages));
  menu.onclick = ({ target }) => target.closest("a[href]") && menu.hidePopover();
  menu.ontoggle = () => {
    const current = menu.querySelector(".entries [aria-current]");
    menu.scrollTop = (current?.offsetTop ?? 0) - menu.clientHeight / 2;
  };
  document.body.append(button, menu);
  revealWhenNeeded(button);
}
