// Python draws every part as HTML. This puts the parts in place, and reports clicks.

const same = (element) =>
  element?.dataset.go ? `[data-go="${element.dataset.go}"]` : `[name="${element?.name}"]`;

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".mlfs-explore");
  const panel = root.querySelector(".panel");
  const focused = same(parentElement.activeElement);
  const across = root.querySelector(".map")?.scrollLeft;
  for (const [name, html] of Object.entries(data.parts)) {
    const part = root.querySelector(`[data-part="${name}"]`);
    if (part.drawn !== html) part.innerHTML = part.drawn = html;
  }
  root.querySelector(".map").scrollLeft = across;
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
  root.onclick = ({ target }) => {
    const go = target.closest("[data-go]")?.dataset.go;
    if (go) setTriggerValue("go", go);
  };
  root.onchange = ({ target }) =>
    setTriggerValue("go", `${target.dataset.with ?? ""}&${target.name}=${encodeURIComponent(target.value)}`);
}
