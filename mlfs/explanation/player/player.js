// Holds what is shown and redraws it. A view is a function from the player to a tree.

// Keys that come before the marks have settled are one run.
const RUN_MS = 300;

class Player {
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
    // A click may leave the page, and with it an address that is still to be written.
    on(document, "pointerdown", () => this.address.commit());
    on(window, "popstate", () => this.goneBack());
    on(window, "resize", () => this.resize());
    // A button that was clicked would keep the space bar for itself.
    on(this.root, "click", ({ detail, target }) => detail && target.closest("button")?.blur());
    on(this.root, "pointerover", (event) => this.light(event.target));
    on(this.root, "focusin", (event) => this.light(event.target));
    on(this.root, "pointerleave", () => this.light(this.root));
    this.sizes = new ResizeObserver(() => {
      if (this.root.clientWidth !== this.width) requestAnimationFrame(() => this.resize());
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
    this.resize();
  }

  /** Measuring makes the browser lay the page out, so a step does without. */
  resize() {
    [this.width, this.height] = [this.root.clientWidth, innerHeight];
    this.root.classList.toggle("narrow", this.width < NARROW);
    this.draw();
  }

  get state() {
    return this.address.state;
  }

  /** An action of the reader's. */
  set(changes, continuing = false) {
    this.pause();
    this.passing.notices = [];
    this.address.write(changes, continuing ? "replace" : "push", continuing || this.isInKey);
    this.draw();
  }

  note(changes) {
    Object.assign(this.passing, changes);
    this.draw();
  }

  goneBack() {
    this.pause();
    this.address.read();
    this.note({ notices: [] });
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
    patch(this.root, h("div", this.view.draw(this)).children);
  }

  light(target) {
    const label = target.closest("[data-label]")?.dataset.label ?? null;
    if (label !== this.passing.lit) this.note({ lit: label });
  }

  press(event) {
    const [target] = event.composedPath();
    // Browsers would turn one of our menus with ← and →, and so load the next data set.
    const isStep = this.root.contains(target) && /^Arrow(Left|Right)$/.test(event.key);
    const isTaken =
      target.matches("input, textarea, [role=menuitem]") ||
      (target.matches("select") && !isStep) ||
      (target.matches("button, summary") && event.key === " ");
    if (isTaken || event.altKey || event.ctrlKey || event.metaKey || !this.doc) return;
    const action = this.view.keys?.(this)[event.key];
    if (!action) return;
    event.preventDefault();
    // Motion would only blur a run of steps, and slow it down.
    this.root.classList.toggle("hurried", Boolean(this.run));
    clearTimeout(this.run);
    this.run = setTimeout(() => this.endRun(), RUN_MS);
    this.isInKey = true;
    action(event.repeat);
    this.isInKey = false;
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

async function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}
