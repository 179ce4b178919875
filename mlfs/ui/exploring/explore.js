// Python draws every part as HTML. This puts the parts in place, and reports clicks.

const same = (element) =>
  element?.dataset.go ? `[data-go="${element.dataset.go}"]` : `[name="${element?.name}"]`;

/** Keeping the picture's cells saves the browser 30 ms of the 160 that a click on bibtex takes. */
function patch(node, wanted) {
  if (node.isEqualNode(wanted)) return;
  if (!node.tagName || node.tagName !== wanted.tagName) return node.replaceWith(wanted);
  for (const name of node.getAttributeNames())
    if (!wanted.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of wanted.attributes)
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  const [old, next] = [[...node.childNodes], [...wanted.childNodes]];
  old.slice(next.length).forEach((child) => child.remove());
  next.forEach((child, place) => (old[place] ? patch(old[place], child) : node.append(child)));
}

function drawComponent({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".mlfs-explore");
  const panel = root.querySelector(".panel");
  const focused = same(parentElement.activeElement);
  for (const [name, html] of Object.entries(data.parts)) {
    const part = root.querySelector(`[data-part="${name}"]`);
    if (part.drawn === html) continue;
    const wanted = Object.assign(part.cloneNode(), { innerHTML: (part.drawn = html) });
    if (name === "picture") patch(part, wanted);
    else part.replaceChildren(...wanted.childNodes);
  }
  if (!parentElement.activeElement) root.querySelector(focused)?.focus({ preventScroll: true });
  if (root.subject !== data.subject) {
    const view = root.querySelector(".view");
    view.scrollTop = 0;
    const selected = view.querySelector(".labels .selected")?.getBoundingClientRect();
    if (selected) view.scrollTop = selected.bottom + 60 - view.getBoundingClientRect().bottom;
    // On a phone the panel lies under the picture, where its answer would go unseen.
    if (root.subject && panel.getBoundingClientRect().top > innerHeight * 0.6)
      panel.scrollIntoView({ behavior: "smooth" });
    root.subject = data.subject;
  }
  root.querySelector(".behind")?.scrollIntoView({ block: "nearest" });
  // A quick second click ends the first one's run, so changes to the set are sent until answered.
  root.unanswered = (root.unanswered ?? []).filter((click) => !data.answered.includes(click));
  const send = (click) => {
    setTriggerValue("clicks", [...root.unanswered, click]);
    if (/^(add|remove)=/.test(click)) root.unanswered.push(click);
  };
  root.onclick = ({ target }) => {
    const click = target.closest("[data-go]")?.dataset.go;
    if (click) send(click);
  };
  root.onkeydown = ({ key, target }) => {
    if (key === "Enter" && target.role === "button") target.click();
  };
  root.onchange = ({ target }) =>
    send(`${target.dataset.with ?? ""}&${target.name}=${encodeURIComponent(target.value)}`);
}
