// Holds what is shown and redraws it. A view is a function from the player to a tree.

import { Address } from "./address.js";
import { h, patch } from "./dom.js";

// Keys that come before the marks have settled are one run.
const RUN_MS = 300;

export class Player {
  /** `view` has `draw(player)`, and may have `keys(player)` and `tick(player)`. */
  constructor(parent, view, mark) {
    this.view = view;
    this.address = new Address(mark);
    // Of the moment, and so not in the address.
    this.passing = { lit: null, notices: [] };
    this.drawn = {};
    this.root = parent.appendChild(document.createElement("div"));
    this.root.className = "player";
    this.stopping = new AbortController();
    const on = (target, name, listener) =>
      target.addEventListener(name, listener, { signal: this.stopping.signal });
    on(document, "keydown", (event) => this.press(event));
    on(window, "popstate", (event) => event.isTrusted && this.goneBack());
    on(window, "resize", () => this.draw());
    on(this.root, "pointerover", (event) => this.light(event.target));
    on(this.root, "focusin", (event) => this.light(event.target));
    on(this.root, "pointerleave", () => this.light(this.root));
    this.sizes = new ResizeObserver(() => {
      if (this.root.clientWidth !== this.width) requestAnimationFrame(() => this.draw());
    });
    this.sizes.observe(this.root);
  }

  stop() {
    this.stopping.abort();
    this.sizes.disconnect();
    this.pause();
    this.root.remove();
  }

  show(doc) {
    this.doc = doc;
    this.draw();
  }

  get state() {
    return this.address.state;
  }

  /** An action of the reader's. */
  set(changes, continuing = false) {
    this.pause();
    this.passing.notices = [];
    this.passing.lookup = null;
    this.address.write(changes, continuing ? "continue" : "push");
    this.draw();
  }

  note(changes) {
    Object.assign(this.passing, changes);
    this.draw();
  }

  goneBack() {
    this.pause();
    this.address.read();
    this.note({ notices: [], lookup: null });
  }

  /** Calls the view's `tick` until that gives false. */
  play(milliseconds) {
    this.pause();
    this.playing = setInterval(() => {
      if (!this.view.tick(this)) this.pause();
      this.draw();
    }, milliseconds);
    this.draw();
  }

  pause() {
    clearInterval(this.playing);
    this.playing = null;
  }

  draw() {
    if (!this.doc || this.stopping.signal.aborted) return;
    this.width = this.root.clientWidth;
    this.root.classList.toggle("narrow", this.width < 620);
    patch(this.root, h("div", this.view.draw(this)).children);
  }

  light(target) {
    const label = target.closest("[data-label]")?.dataset.label ?? null;
    if (label !== this.passing.lit) this.note({ lit: label });
  }

  press(event) {
    const [target] = event.composedPath();
    const isOurs = this.root.contains(target);
    const isTaken = isOurs
      ? target.matches(event.key === " " ? "input, select, button, summary, a" : "input, select")
      : target.matches("input, select, textarea, [role=menuitem]") ||
        (event.key === " " && target.matches("button, summary, a"));
    if (isTaken || event.altKey || event.ctrlKey || event.metaKey || !this.doc) return;
    const action = this.view.keys?.(this)[event.key];
    if (!action) return;
    event.preventDefault();
    // Motion would only blur a run of steps, and slow it down.
    this.root.classList.toggle("hurried", Boolean(this.run));
    clearTimeout(this.run);
    this.run = setTimeout(() => this.endRun(), RUN_MS);
    action(event.repeat);
  }

  endRun() {
    this.run = null;
    this.root.classList.remove("hurried");
    this.draw();
  }

  /** `draw()`; but during a run of keys, a part below the window stays as it is. */
  unlessBelow(selector, draw) {
    const top = this.run && this.root.querySelector(selector)?.getBoundingClientRect().top;
    if (!(top > innerHeight)) this.drawn[selector] = draw();
    return this.drawn[selector];
  }
}

export async function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}
