// The label rows that the board's two halves share.

import { toggled } from "./address.js";
import { clipped, icon } from "./controls.js";
import { h, once } from "./dom.js";
import { counted } from "./written.js";

export function labelRows(moment, cellsOf, restCells) {
  const through = moment.isHidden || !moment.isWeighted ? null : moment.standing.through;
  return h(
    "div.rows",
    moment.labels.map((label) =>
      h("div.row", moment.linked(label, { deciding: label === through }), cellsOf(label)),
    ),
    moment.otherLabels > 0 &&
      h("div.row.rest", { ...moment.linked("rest"), key: "rest" }, restCells),
  );
}

/** For a `select` of labels. */
export const labelOptions = once(({ labels, labelIds }) =>
  labels.map((name, label) => [labelIds[label], name]),
);

export function labelName(moment, label) {
  const { player, walk } = moment;
  const [name, id] = [walk.labels[label], walk.labelIds[label]];
  const isPinned = moment.pins.includes(id);
  const text = h("span.name", clipped(name), h("small", standingOf(moment, label)));
  if (!moment.otherLabels && !isPinned) return h("div.label", text);
  const props = {
    type: "button",
    "aria-label": `Pin ${name}`,
    "aria-pressed": String(isPinned),
    onclick: () => player.set({ pin: toggled(player.state.pin, id) }),
  };
  return h("button.label", props, text, icon("pin"));
}

function standingOf({ isWeighted, walk, step, otherLabels }, label) {
  if (!isWeighted || otherLabels) return null;
  const ratios = walk.ratios[step].filter((_, other) => walk.entropy[other] > 0);
  const [least, most, own] = [Math.min(...ratios), Math.max(...ratios), walk.ratios[step][label]];
  return least < most && { [least]: "best served", [most]: "most neglected" }[own];
}

export function restName(moment) {
  return h("div.label", clipped(counted(moment.otherLabels, "other")));
}
