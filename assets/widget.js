// One live figure: from its controls to Python, and from Python's answer to the page.
// generator/widgets/messages.py describes the questions and the answers.

import { Form } from "./form.js";
import { Player } from "./player.js";
import { Python } from "./python.js";
import { Screen } from "./screen.js";
import { hasFormula } from "./tex.js";

// For how long a figure out of sight lets a shared control move before it follows.
const REST_MS = 200;

// It says "change" when its state does, and "answer" with each one that it shows.
export class Widget extends EventTarget {
  source = null; // the reader's own version of the code
  halted = false; // that version was stopped, and only Run starts it again
  lagging = false; // the view does not belong to the controls yet
  busy = false;
  inView = false;
  error = null;
  film = null; // its `FilmState`
  frame; // the one that is wanted, or none for the poster
  #page; // the page's Python. Edited code has one of its own, and so can spoil nothing
  #gestures = [];
  #sent; // the one of them that Python is answering
  #defaults; // of the code before the edit
  #changes = 0; // a count, which tells whether an answer is to the newest question
  #answering;
  #hasAnswer = false;
  #drawn = Promise.resolve();
  #rest;

  constructor(figure, { python, store, style, language, loadTex }) {
    super();
    Object.assign(this, { figure, python, store, language, loadTex });
    this.#page = python;
    this.style = { ...style, typed: [] };
    this.form = new Form(this, store);
    this.screen = new Screen(this);
    this.player = new Player(this);
    this.form.box.addEventListener("input", ({ target }) => this.#read(target));
    // Some browsers and tools say only this.
    this.form.box.addEventListener("change", ({ target }) => this.#read(target, true));
    // To measure would be to lay the page out, between the reader's move and the question.
    new IntersectionObserver((all) => this.inView = all.at(-1).isIntersecting).observe(figure);
    figure.dataset.state = "loading";
    store.add(this);
  }

  // Once every figure has put its values in the store.
  start() {
    this.lagging ||= JSON.stringify(this.form.wanted()) !== JSON.stringify(this.screen.values);
    this.form.show(true);
    this.#ask(false);
  }

  // The reader may have come to it while Python was on its way.
  get isAwaited() {
    return !this.#hasAnswer && this.inView;
  }

  keys() {
    return this.form.keys();
  }

  // Another figure has moved a shared control.
  follow() {
    if (this.inView) return this.#change();
    this.#lag();
    this.busy = !this.halted;
    this.#changes++;
    this.#rest = setTimeout(() => this.#ask(false), REST_MS);
    this.#report();
  }

  #read(field, onlyIfNew = false) {
    const before = this.form.wanted()[field.name];
    this.form.read(field);
    if (onlyIfNew && this.form.wanted()[field.name] === before) return;
    this.player.moved(field);
    this.#change();
  }

  // A drag's newest position replaces those that have not been sent.
  point(gesture) {
    if (gesture.to && this.#gestures.at(-1)?.to) this.#gestures.pop();
    if (!this.halted) this.#gestures.push(gesture);
    this.store.touchedAt = performance.now();
    this.#change();
  }

  restart(linked = new Map(), frame = undefined) {
    this.player.pause();
    this.#gestures = [];
    this.form.restart(linked);
    this.#lag();
    this.frame = frame;
    this.#ask(true);
  }

  showFrame(frame) {
    this.frame = frame;
    this.#ask(false);
  }

  // Starts the Python that an edit will need, while the reader types.
  prepareEdit() {
    this.spare ??= new Python(this.#page.download, true);
  }

  run(source) {
    this.prepareEdit();
    this.python.forget(this);
    this.spare.interrupt();
    [this.python, this.source, this.halted] = [this.spare, source, false];
    this.#defaults = this.form.settled("default");
    this.#change();
  }

  stop() {
    const runs = this.source !== null && (this.busy || this.player.isPlaying);
    this.player.pause();
    if (runs) this.receive({ error: { reason: "stopped" }, fatal: true });
  }

  reset() {
    this.spare?.forget(this);
    this.spare?.close();
    [this.python, this.spare, this.source, this.halted] = [this.#page, null, null, false];
    this.#defaults = undefined;
    this.restart();
  }

  #lag() {
    clearTimeout(this.#rest);
    [this.lagging, this.frame] = [true, 0];
    this.form.show(true);
  }

  #change() {
    this.#lag();
    this.#ask(true);
  }

  #ask(urgent) {
    this.#changes++;
    this.busy = !this.halted;
    this.#report();
    if (this.busy) this.python.ask(this, urgent);
  }

  #report() {
    if (this.busy) this.figure.setAttribute("aria-busy", "true");
    else this.figure.removeAttribute("aria-busy");
    this.dispatchEvent(new Event("change"));
  }

  question() {
    const asked = this.form.question(), [gesture] = this.#gestures;
    this.#sent = gesture;
    this.#answering = this.#changes;
    return {
      ...{ name: this.figure.dataset.widget, figure: this.figure.id, language: this.language },
      ...{ source: this.source ?? undefined, defaults: this.#defaults, frame: this.frame },
      // A key moves a handle from where the keys before it have left it.
      gesture: gesture && { values: asked.values, ...gesture },
      ...asked,
    };
  }

  receive(answer) {
    const { controls, film, error } = answer;
    if (answer.later) return this.#report();
    this.#hasAnswer = true;
    // What the page itself reports answers every question, asked or not.
    const answered = error?.reason ? this.#changes : this.#answering;
    if (controls) {
      this.form.accept(answer);
      this.#defaults = undefined;
    }
    this.#gestures = error ? [] : this.#gestures.filter((gesture) => gesture !== this.#sent);
    if (answer.fatal && this.source !== null) { // or the next move of a control would hang it again
      this.halted = true;
      this.python.forget(this);
      this.python.interrupt();
    }
    const seeking = film?.seeking;
    if (this.#gestures.length || (seeking && answered === this.#changes)) this.#ask(!seeking);
    const values = this.form.settled(), { python } = this;
    this.#drawn = this.#drawn.then(() =>
      python === this.python && this.#show(answer, values, answered)
    );
  }

  async #show(answer, values, answered) {
    let { controls = [], panels, readout, film, error } = answer;
    this.style.typed = controls.filter(({ kind }) => kind === "text").map(({ value }) => value);
    if (!globalThis.katex && hasFormula([controls, panels, readout], this.style.typed)) {
      await this.loadTex();
    }
    // The way to a poster is not worth showing, least of all over the build's own drawing of it.
    const passing = film?.seeking && this.frame === undefined;
    try {
      if (!error && !passing) await this.screen.show(answer, values);
    } catch ({ message }) {
      error = { message };
    }
    this.error = error ?? null;
    if (error) this.screen.say(this.explain(error), true);
    else this.film = film ?? null;
    if (answered === this.#changes) {
      this.busy = false;
      this.lagging &&= !answer.controls;
      if (film && this.frame !== undefined) this.frame = film.frame;
    }
    this.form.show(this.lagging);
    this.figure.dataset.state = error ? "error" : "live";
    this.dispatchEvent(new CustomEvent("answer", { detail: answer }));
    this.#report();
  }

  explain({ reason, module, message, file, line }) {
    const said = (key, value) => this.style.strings[key].replace("{}", () => value);
    // A browser that refuses the worker or its first module gives no reason.
    if (reason) return said(reason, message || this.style.strings.blocked);
    const where = file === "<edited>" ? ` (${said("line", line)})` : "";
    return (module ? said("no_module", module) : message) + where;
  }
}
