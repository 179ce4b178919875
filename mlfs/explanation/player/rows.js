// The label rows that the board's two halves share.

function labelRows(moment, cellsOf, restCells) {
  const deciding = moment.isOverturned && moment.shows("lead") ? moment.decidingLabel() : null;
  return h(
    "div.rows",
    moment.labels.map((label) =>
      h("div.row", moment.linked(label, { deciding: label === deciding }), cellsOf(label)),
    ),
    moment.otherLabels > 0 &&
      h("div.row.rest", { ...moment.linked("rest"), key: "rest" }, restCells),
  );
}

const labelOptions = once((doc) => doc.walks[0].labelIds.map((id) => [id, doc.labels[id]]));

function labelCell(moment, label) {
  const { player, walk, doc } = moment;
  const id = walk.labelIds[label];
  const isPinned = moment.pins.includes(id);
  if (!moment.otherLabels && !isPinned) return h("div.label", moment.labelName(label));
  const props = {
    type: "button",
    "aria-label": `Pin ${doc.labels[id]}`,
    "aria-pressed": String(isPinned),
    onclick: () => player.set({ pin: toggled(player.state.pin, id) }),
  };
  return h("button.label", props, moment.labelName(label), icon("pin"));
}

const restLabelCell = (moment) => h("div.label", counted(moment.otherLabels, "other"));

/** A bar to either side of a middle line, which it reaches the edge from at ±1. */
function eitherWay(share, text) {
  const size = Math.min(Math.abs(share), 1) / 2;
  const style = { left: percent(share < 0 ? 0.5 - size : 0.5), width: percent(size) };
  return [h("span.two-way", h("i", { style })), h("span.figure", text)];
}

/** Real weights differ by a few per cent, so their bars have a scale of their own. */
function offMeanReach(moment) {
  const most = Math.max(...moment.labels.map((label) => Math.abs(moment.offMean(label))));
  return moment.card?.reach ?? Math.max(most, 0.01);
}

function offMeanDecimals(moment) {
  return offMeanReach(moment) < 0.05 ? 1 : 0;
}

/** A column's title, and a function that gives its cell for a label. */
function offMeanColumn(moment) {
  const [reach, decimals] = [offMeanReach(moment), offMeanDecimals(moment)];
  const cell = (label) => {
    const off = moment.offMean(label);
    const text = moment.walk.entropy[label] ? `${signed(100 * off, decimals)}%` : "constant";
    return h("div.off-mean", eitherWay(off / reach, text));
  };
  const title = moment.player.width < NARROW ? "Weight vs mean" : "Weight against the mean";
  return [h("div.off-mean", title), cell];
}
