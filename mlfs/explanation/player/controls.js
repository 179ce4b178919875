// The small parts that every view is made of.

const ICONS = {
  back: "M15.4 5.4 14 4l-8 8 8 8 1.4-1.4L8.8 12z",
  next: "M8.6 5.4 10 4l8 8-8 8-1.4-1.4 6.6-6.6z",
  play: "M7 4.5v15l12-7.5z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  pin: "M16 11V5h1V3H7v2h1v6l-2 3v2h5v6h2v-6h5v-2z",
  theme: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zm0 2v14a7 7 0 0 1 0-14z",
};

function icon(name) {
  return h(
    "svg.icon",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    h("path", { d: ICONS[name] }),
  );
}

function button(content, onclick, props = {}) {
  return h("button.button", { type: "button", onclick, ...props }, content);
}

function iconButton(name, label, onclick, props = {}) {
  return button(icon(name), onclick, { "aria-label": label, title: label, ...props });
}

/** `options` are [value, text]. A choice by pointer gives the space bar back to the walk. */
function select(label, value, options, choose, props = {}) {
  const onchange = ({ target }) => {
    const chosen = target.value;
    if (!target.isTypedIn) target.blur();
    choose(chosen);
  };
  const events = {
    onchange,
    onkeydown: ({ currentTarget }) => (currentTarget.isTypedIn = true),
    onpointerdown: ({ currentTarget }) => (currentTarget.isTypedIn = false),
  };
  return h(
    "select",
    { "aria-label": label, title: label, value, ...events, ...props },
    optionViews(options),
  );
}

const optionViews = once((options) =>
  options.map(([key, text]) => h("option", { key, value: String(key) }, text)),
);

/** `move(value, continuing)`: all of one drag is one action. */
function slider(label, value, max, move, props = {}) {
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

function choices(label, chosen, options, choose) {
  return h(
    "div.choices",
    { role: "group", "aria-label": label },
    options.map(([key, text]) =>
      button(text, () => choose(key), { key, "aria-pressed": String(key === chosen) }),
    ),
  );
}

/** A template whose values may be views. */
function say(texts, ...values) {
  return texts.flatMap((text, place) => [text, values[place]]);
}

/** Our own text, with its formulas in a face where I, 1 and | differ. */
function prose(text) {
  const pieces = text.split(/(\b[HI]\([^)]*\)(?:\/H\(ℓ\))?)/);
  return pieces.map((piece, place) => (place % 2 ? h("span.math", piece) : piece));
}

/** Python's text: plain and bold by turns. */
function sentence(text) {
  return text.map((piece, place) => (place % 2 ? h("b", prose(piece)) : prose(piece)));
}

function heading(title, note) {
  return h("header.heading", h("h3", title), note && h("p.note", prose(note)));
}

/** A name from the data. It may wrap between its words, and is whole on hovering. */
function nameView(whole, short = whole) {
  const words = short.split(/(?<=[_.…/=])(?!\d{1,2}$)/);
  return h(
    "span.name",
    { title: whole },
    words.map((word, place) => [place > 0 && h("wbr"), word]),
  );
}

/** `rows` are views of `tr`. */
function figures(kind, titles, ...rows) {
  const head = h(
    "tr",
    titles.map((title) => h("th", title)),
  );
  return h(`table.figures.${kind}`, h("thead", head), h("tbody", rows));
}
