// Views are plain trees. `patch` keeps the elements that stay, so that CSS can move them, and
// writes all text as text, so that a name from a file is never markup. On bibtex, building every
// element anew takes 1.5 times as long from key to frame (benchmarks/player.py).

const SVG = "http://www.w3.org/2000/svg";
const LIVE_PROPERTIES = ["value", "checked"];
const NONE = {};
const parsed = {};

/** h("div.one.two", {key, class, style, onclick, ...attributes}, ...children) */
function h(selector, ...rest) {
  const { tag, kind, classes } = (parsed[selector] ??= parse(selector));
  const hasProps = rest[0]?.constructor === Object && !rest[0].tag;
  const { key, class: flags, ...props } = hasProps ? rest.shift() : NONE;
  props.class = classes;
  for (const name in flags) if (flags[name]) props.class = `${props.class ?? ""} ${name}`.trim();
  return { tag, kind, key, props, children: gathered(rest, []) };
}

function parse(selector) {
  const [tag, ...classes] = selector.split(".");
  return { tag, kind: `${tag}.${classes[0]}`, classes: classes.join(" ") || null };
}

function gathered(children, into) {
  for (const child of children) {
    if (Array.isArray(child)) gathered(child, into);
    else if (child || child === 0) into.push(child.tag ? child : { text: String(child) });
  }
  return into;
}

function patch(parent, views) {
  const before = parent.mlfsViews;
  parent.mlfsViews = views;
  const isAlike = (view, at) => view.kind === before[at].kind && view.key === before[at].key;
  if (before?.length === views.length && views.every(isAlike)) {
    let node = parent.firstChild;
    for (const view of views) {
      update(node, view);
      node = node.nextSibling;
    }
  } else rearrange(parent, views);
}

function rearrange(parent, views) {
  const old = parent.mlfsChildren ?? new Map();
  const counts = {};
  const wanted = new Map();
  for (const view of views) {
    const { kind, tag, key } = view;
    counts[kind] = (counts[kind] ?? 0) + 1;
    wanted.set(key === undefined ? `${kind}#${counts[kind]}` : `${tag}:${key}`, view);
  }
  // Removal comes first: moving an element would cut its transition short and drop its focus.
  for (const [id, node] of old) if (!wanted.has(id)) node.remove();
  parent.mlfsChildren = new Map();
  let next = parent.firstChild;
  for (const [id, view] of wanted) {
    const node = old.get(id) ?? created(view, parent);
    update(node, view);
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
    parent.mlfsChildren.set(id, node);
  }
}

function created(view, parent) {
  if (!view.tag) return document.createTextNode("");
  const isSvg = view.tag === "svg" || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, view.tag) : document.createElement(view.tag);
}

function update(node, view) {
  if (!view.tag) {
    if (node.mlfsText !== view.text) node.data = node.mlfsText = view.text;
    return;
  }
  if (node.mlfsProps === view.props) return;
  changes(node.mlfsProps, view.props, (name, value, before) => {
    if (LIVE_PROPERTIES.includes(name)) return;
    if (name.startsWith("on")) node[name] = value ?? null;
    else if (name === "style")
      changes(before, value, (it, to) => node.style.setProperty(it, to ?? ""));
    else if (value === undefined || value === null || value === false) node.removeAttribute(name);
    else node.setAttribute(name, value === true ? "" : value);
  });
  node.mlfsProps = view.props;
  patch(node, view.children);
  for (const name of LIVE_PROPERTIES) {
    if (name in view.props && String(node[name]) !== String(view.props[name])) {
      node[name] = view.props[name];
    }
  }
}

function changes(before = NONE, after = NONE, change) {
  for (const name in before) if (!(name in after)) change(name, undefined, before[name]);
  for (const name in after)
    if (after[name] !== before[name]) change(name, after[name], before[name]);
}

/** `make` for each object only once. `patch` passes over a view that it has seen before. */
function once(make) {
  const made = new WeakMap();
  return (object) => made.get(object) ?? made.set(object, make(object)).get(object);
}

const percent = (share) => `${(100 * share).toFixed(3)}%`;
const clamp = (value, low, high) => Math.max(Math.min(value, high), low);
const range = (from, to) => Array.from({ length: Math.max(to - from, 0) }, (_, i) => from + i);
