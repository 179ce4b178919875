// The small parts that every view is made of.

import { h, once } from "./dom.js";

const ICONS = {
  first: "M6 5h2v14H6zM19 5v14l-10-7z",
  back: "M15.4 5.4 14 4l-8 8 8 8 1.4-1.4L8.8 12z",
  next: "M8.6 5.4 10 4l8 8-8 8-1.4-1.4 6.6-6.6z",
  play: "M7 4.5v15l12-7.5z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  pin: "M16 11V5h1V3H7v2h1v6l-2 3v2h5v6h2v-6h5v-2z",
  theme: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zm0 2v14a7 7 0 0 1 0-14z",
};

export function icon(name) {
  return h(
    "svg.icon",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    h("path", { d: ICONS[name] }),
  );
}

export function button(content, onclick, props = {}) {
  return h("button.button", { type: "button", onclick, ...props }, content);
}

export function iconButton(name, label, onclick, props = {}) {
  return button(icon(name), onclick, { "aria-label": label, title: label, ...props });
}

/** `options` are [value, text]. A choice by pointer gives the arrow keys back to the walk. */
export function select(label, value, options, choose, props = {}) {
  const onpointerdown = (event) => (event.currentTarget.isPointed = true);
  const onchange = ({ target }) => {
    const chosen = target.value;
    if (target.isPointed) target.blur();
    choose(chosen);
  };
  const onblur = ({ target }) => (target.isPointed = false);
  return h(
    "select",
    { "aria-label": label, title: label, value, onchange, onpointerdown, onblur, ...props },
    optionViews(options),
  );
}

const optionViews = once((options) =>
  options.map(([key, text]) => h("option", { key, value: String(key) }, text)),
);

/** `move(value, continuing)`: all of one drag is one action. */
export function slider(label, value, max, move, props = {}) {
  const oninput = ({ target }) => {
    move(Number(target.value), Boolean(target.isDragged));
    target.isDragged = true;
  };
  const onchange = ({ target }) => (target.isDragged = false);
  const onpointerup = ({ target }) => setTimeout(() => target.blur());
  const events = { oninput, onchange, onpointerup };
  return h("input", {
    type: "range",
    "aria-label": label,
    min: 0,
    max,
    value,
    ...events,
    ...props,
  });
}

export function choices(label, chosen, options, choose) {
  return h(
    "div.choices",
    { role: "group", "aria-label": label },
    options.map(([key, text]) =>
      button(text, () => choose(key), { key, "aria-pressed": String(key === chosen) }),
    ),
  );
}

/** Python's text: plain words and names by turns. */
export function sentence(text) {
  return text.map((piece, place) => (place % 2 ? h("b", piece) : piece));
}

export function heading(title, note) {
  return h("header.heading", h("h3", title), note && h("p.note", note));
}

/** A name that may be cut short, and is whole on hovering. */
export function clipped(name) {
  return h("span.clipped", { title: name }, name);
}
