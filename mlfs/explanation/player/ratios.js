// History: what each pick leaves of each label, adding up to the Relevancy Ratio.

import { toggled } from "./address.js";
import { clipped, heading, select } from "./controls.js";
import { clamp, h, once, percent, range } from "./dom.js";
import { labelName, labelOptions, labelRows, restName } from "./rows.js";
import { fixed, rounded } from "./written.js";

const CELL_WIDTH = 66;

export function ratiosPanel(moment, layout) {
  const { walk, words } = moment;
  const hasLeft = moment.shows("left");
  const room = layout.width - layout.label - (layout.width < 420 ? 140 : 190);
  const columns = columnsOf(moment, clamp(Math.floor(room / CELL_WIDTH), 2, 8));
  const cellsOf = (label) => [
    labelName(moment, label),
    h(
      "div.cells",
      columns.map((column) => cell(moment, label, column)),
    ),
    walk.ratios && ratio(moment, label),
    hasLeft && reallyLeft(moment, label),
  ];
  return [
    heading(words.history, words.historyNote),
    h(
      "div.row.titles",
      h("div.label", "Label"),
      h(
        "div.cells",
        columns.map((column) => columnTitle(moment, column)),
      ),
      walk.ratios && h("div.ratio", { title: words.ratioNote }, words.ratio),
      hasLeft && h("div.left", { title: words.leftHelp }, words.left),
    ),
    labelRows(moment, cellsOf, [restName(moment), pinPicker(moment)]),
  ];
}

/** A column for each pick. In a long walk the earlier picks share one, and the newest keep theirs. */
function columnsOf({ step }, slots) {
  if (!step) return [{ key: "none", from: 0, to: 0, left: 0, width: 1 }];
  const named = step <= slots ? step : Math.max(slots - 2, 1);
  const width = 1 / (step <= slots ? Math.max(step, 2) : slots);
  const columns = range(step - named, step).map((from) => {
    return { key: from, from, to: from + 1, left: 1 - (step - from) * width, width };
  });
  const earlier = { key: "earlier", from: 0, to: step - named, left: 0, width: 1 - named * width };
  return named < step ? [earlier, ...columns] : columns;
}

const placed = ({ key, left, width }) => ({
  key,
  style: { left: percent(left), width: percent(width) },
});

function columnTitle(moment, column) {
  const { from, to, key } = column;
  if (key === "none") return h("div.cell", placed(column));
  if (key === "earlier") return h("div.cell", placed(column), h("small", "picks"), `1–${to}`);
  const rank = `${moment.walk.forced[from] ? "forced" : "pick"} ${to}`;
  return h(
    "div.cell",
    placed(column),
    h("small", rank),
    clipped(moment.name(moment.walk.picks[from])),
  );
}

function cell(moment, label, column) {
  const { cells, ratios, labels } = moment.walk;
  const { from, to, key } = column;
  if (key === "none")
    return h("div.cell", placed(column), h("div.box.empty", h("span", "no pick yet")));
  // As a difference of written sums, so that a row adds up at every step.
  const value = ratios
    ? rounded(ratios[to][label], 2) - rounded(ratios[from][label], 2)
    : cells[from][label];
  const isStrip = key === "earlier";
  const title = isStrip ? null : `${labels[label]}: ${fixed(cells[from][label], 4)} is left`;
  return h(
    "div.cell",
    placed(column),
    ratios && from > 0 && h("span.plus", "+"),
    h(
      "div.box",
      { title },
      isStrip
        ? strip(cells, label, to)
        : h("i.fill", { style: { height: percent(cells[from][label]) } }),
      (ratios || !isStrip) && h("span", fixed(value, 2)),
    ),
  );
}

const outlines = once(() => []);

/** The same cells, squeezed side by side. */
function strip(cells, label, count) {
  const steps = (outlines(cells)[label] ??= cells.map((of) => `V${(1 - of[label]).toFixed(3)}h1`));
  const props = { viewBox: `0 0 ${count} 1`, preserveAspectRatio: "none", "aria-hidden": "true" };
  return h("svg.strip", props, h("path", { d: `M0 1${steps.slice(0, count).join("")}V1z` }));
}

function ratio({ walk, step }, label) {
  if (!step) return h("div.ratio");
  return h("div.ratio", h("span.equals", "="), h("b", fixed(walk.ratios[step][label], 2)));
}

function reallyLeft({ walk, step, words }, label) {
  const share = walk.left[step][label];
  const isUnsure = step >= walk.tooFewFrom[label];
  const circle = { cx: 10, cy: 10, r: 7.5, pathLength: 1 };
  return h(
    "div.left",
    {
      class: { unsure: isUnsure },
      title: isUnsure ? `Too few rows. ${words.leftHelp}` : words.leftHelp,
    },
    h(
      "svg.ring",
      { viewBox: "0 0 20 20", "aria-hidden": "true" },
      h("circle.whole", circle),
      h("circle.share", { ...circle, style: { "stroke-dasharray": `${share} 1` } }),
    ),
    h("span", `${Math.round(100 * share)}%${isUnsure ? "?" : ""}`),
  );
}

const pinOptions = once((walk) => [["", "Pin a label…"], ...labelOptions(walk)]);

function pinPicker({ player, walk, otherLabels }) {
  if (!otherLabels) return null;
  const pin = (id) => player.set({ pin: toggled(player.state.pin, id) });
  return h(
    "div.pinning",
    select("Pin a label", "", pinOptions(walk), pin),
    h("span.note", clipped("Shown: the labels that count most in this contest")),
  );
}
