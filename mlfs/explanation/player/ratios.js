// History: what each pick leaves of each label, adding up to the Relevancy Ratio.

function ratiosPanel(moment, layout) {
  const { walk, words, doc } = moment;
  const hasOffMean = layout.isWide && moment.isWeighted && moment.shows("lead");
  const room = layout.width - layout.label - 50 - (walk.ratios ? 74 : 0) - (hasOffMean ? 158 : 0);
  const columns = columnsOf(moment, clamp(Math.floor(room / cellWidth(doc)), 2, 8));
  // A table to work by hand has the decimals of its scores.
  const decimals = doc.table ? 3 : 2;
  const [offMeanTitle, offMeanCell] = hasOffMean ? offMeanColumn(moment) : [];
  const cellsOf = (label) => {
    const shares = sharesLeft(moment, label, columns, decimals);
    return [
      labelCell(moment, label),
      h(
        "div.cells",
        columns.map((column, at) => historyCell(moment, label, column, shares[at], decimals)),
      ),
      walk.ratios && ratioCell(moment, label, shares, decimals),
      offMeanCell?.(label),
    ];
  };
  return [
    heading(words.history, words.historyNote),
    h(
      "div.row.titles",
      h("div.label", "Label"),
      h(
        "div.cells",
        columns.map((column) => columnTitle(moment, column)),
      ),
      walk.ratios && h("div.ratio", words.ratio),
      offMeanTitle,
    ),
    labelRows(moment, cellsOf, [restLabelCell(moment), pinPicker(moment)]),
  ];
}

/** Wide enough for a pick's name on two lines. */
const cellWidth = once((doc) => {
  const lengths = doc.walks[0].picks.map(
    (pick) => (doc.shortNames[pick] ?? doc.names[pick]).length,
  );
  return clamp(3.6 * Math.max(...lengths) + 24, 70, 110);
});

/** A column for each pick. In a long walk the earlier picks share one, and the newest keep theirs. */
function columnsOf({ step }, slots) {
  if (!step) return [{ key: "none", from: 0, to: 0, left: 0, width: 1 }];
  const named = step <= slots ? step : Math.max(slots - (slots > 4 ? 2 : 1), 1);
  const width = 1 / (step <= slots ? Math.max(step, 2) : slots);
  const columns = range(step - named, step).map((from) => {
    return { key: from, from, to: from + 1, left: 1 - (step - from) * width, width };
  });
  const earlier = { key: "earlier", from: 0, to: step - named, left: 0, width: 1 - named * width };
  return named < step ? [earlier, ...columns] : columns;
}

/** The earlier picks' column has the rest of the ratio, so that the row adds up. */
function sharesLeft({ walk, step }, label, columns, decimals) {
  const shares = columns.map(({ key, from }) => (key === from ? walk.cells[from][label] : 0));
  if (walk.ratios && columns[0].key === "earlier")
    shares[0] = remainder(shares, walk.ratios[step][label], decimals);
  return shares;
}

// By place and not by pick, so that a step changes text and makes no new elements.
const placed = ({ left, width }) => ({ style: { left: percent(left), width: percent(width) } });

function columnTitle(moment, column) {
  const { from, to, key } = column;
  if (key === "none") return h("div.cell", placed(column));
  if (key === "earlier") return h("div.cell", placed(column), `picks 1–${to}`);
  return h("div.cell", placed(column), h("b", moment.featureName(moment.walk.picks[from])));
}

function historyCell({ walk }, label, column, share, decimals) {
  const { from, to, key } = column;
  if (key === "none")
    return h("div.cell", placed(column), h("div.box.empty", h("span", "no pick yet")));
  const isStrip = key === "earlier";
  return h(
    "div.cell",
    placed(column),
    walk.ratios && from > 0 && h("span.plus", "+"),
    h(
      "div.box",
      isStrip ? strip(walk.cells, label, to) : h("i.fill", { style: { height: percent(share) } }),
      (walk.ratios || !isStrip) && h("span", fixed(share, decimals)),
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

function ratioCell({ walk, step }, label, shares, decimals) {
  if (!step) return h("div.ratio");
  const ratio = walk.ratios[step][label];
  const sign = equalsSign(shares, ratio, decimals);
  return h("div.ratio", h("span.equals", sign), h("b", fixed(ratio, decimals)));
}

const pinOptions = once((doc) => [["", "Pin a label…"], ...labelOptions(doc)]);

function pinPicker({ player, doc }) {
  const pin = (id) => player.set({ pin: toggled(player.state.pin, id) });
  return h("div.pinning", select("Pin a label", "", pinOptions(doc), pin));
}
