// Views are plain trees. `patch` keeps the elements that stay, so that CSS can move them, and
// writes all text as text, so that a name from a file is never markup.

const SVG = "http://www.w3.org/2000/svg";
const LIVE_PROPERTIES = ["value", "checked"];

/** h("div.one.two", {key, class, style, onclick, ...attributes}, ...children) */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const hasProps = rest[0]?.constructor === Object && !rest[0].tag;
  const { key, class: flags = {}, ...props } = hasProps ? rest.shift() : {};
  props.class = [...classes, ...Object.keys(flags).filter((name) => flags[name])].join(" ") || null;
  const children = rest.flat(Infinity).filter((child) => child || child === 0);
  return { tag, key, props, children: children.map((c) => (c.tag ? c : { text: String(c) })) };
}

export function patch(parent, views) {
  const old = parent.mlfsChildren ?? new Map();
  const counts = {};
  const wanted = new Map();
  for (const view of views) {
    const kind = `${view.tag}.${view.props?.class?.split(" ")[0]}`;
    counts[kind] = (counts[kind] ?? 0) + 1;
    wanted.set(
      view.key === undefined ? `${kind}#${counts[kind]}` : `${view.tag}:${view.key}`,
      view,
    );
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
    if (node.data !== view.text) node.data = view.text;
    return;
  }
  const before = node.mlfsProps ?? {};
  for (const name of Object.keys({ ...before, ...view.props })) {
    const value = view.props[name];
    if (value === before[name] || LIVE_PROPERTIES.includes(name)) continue;
    if (name.startsWith("on")) node[name] = value ?? null;
    else if (name === "style") restyle(node, before.style ?? {}, value ?? {});
    else if (value === undefined || value === null || value === false) node.removeAttribute(name);
    else node.setAttribute(name, value === true ? "" : value);
  }
  node.mlfsProps = view.props;
  patch(node, view.children);
  for (const name of LIVE_PROPERTIES) {
    if (name in view.props && String(node[name]) !== String(view.props[name])) {
      node[name] = view.props[name];
    }
  }
}

function restyle(node, before, after) {
  for (const name of Object.keys({ ...before, ...after })) {
    if (before[name] !== after[name]) node.style.setProperty(name, after[name] ?? "");
  }
}

export const percent = (share) => `${(100 * share).toFixed(3)}%`;
export const clamp = (value, low, high) => Math.max(Math.min(value, high), low);
export const range = (from, to) =>
  Array.from({ length: Math.max(to - from, 0) }, (_, i) => from + i);
