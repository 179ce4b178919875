// What the weights change in the end: the set, the order, and the score on test rows.

/** The steps at which the weights change the final set, and those that only move in its order. */
const changesOf = once(({ steps, picks, equalPicks, forced, own }) => {
  const all = equalPicks ? range(0, picks.length).filter((step) => !forced[step]) : [];
  const swapped = all.filter((step) => !equalPicks.includes(picks[step]));
  const moved = all.filter((step) => isChangedAt(steps[step], own) && !swapped.includes(step));
  return { swapped, moved };
});

function outcomePanel(moment, { width }) {
  const { player, doc, step } = moment;
  const { payoff } = doc;
  const isStacked = width < 520;
  const chartWidth = isStacked ? width - 20 : width - 330 - (doc.grid ? 118 : 0);
  const chart = () =>
    lineChart({
      width: chartWidth,
      height: 146,
      series: payoffSeries(doc, "macro_f1").map(({ values, props }) => ({ values, props })),
      first: 1,
      at: moment.isHidden ? step : Math.min(step + 1, stepsOf(player)),
      xTitle: "Features selected",
      yTitle: "Macro-F1",
      choose: (to) => goTo(player, to - 1),
    });
  return [
    h(
      "div.summary",
      h("h3", outcomeHeadline(moment)),
      !moment.isGuessing && changeButtons(moment),
      payoff?.curves ? readings(moment) : notScored(player, payoff),
    ),
    payoff?.curves && chartWidth > 130 && chart(),
    doc.grid && pixelGrid(moment),
  ];
}

function outcomeHeadline({ walk, doc }) {
  if (!walk.equalPicks) return "How well the picks predict";
  const { swapped, moved } = changesOf(walk);
  const count = walk.picks.length;
  if (swapped.length) return `In the end the weights swap ${swapped.length} of ${count} features`;
  if (!moved.length) return `The weights change none of the ${count} picks`;
  if (count === doc.names.length) return "The weights change which features come first";
  return `The weights only reorder the same ${count} features`;
}

function changeButtons({ player, walk }) {
  const { swapped, moved } = changesOf(walk);
  const text = (steps, what) =>
    `${counted(steps.length, "pick")} change${steps.length === 1 ? "s" : ""} the ${what}`;
  return h(
    "div.inline",
    moved.length > 0 && jumpButton(player, moved, "moved", text(moved, "order")),
    swapped.length > 0 && jumpButton(player, swapped, "swapped", text(swapped, "set")),
  );
}

/** Both the chart's key and its figures, with this pick and with all. */
function readings({ doc, step, walk, isHidden }) {
  const last = walk.picks.length;
  const now = isHidden ? step : step + 1;
  const counts = now && now < last ? [now, last] : [last];
  const help = `A label's F1 runs from 0 to 1, and is high when few rows are missed or wrongly given it. Macro-F1 is its mean over the labels. ${doc.payoff.note}`;
  const line = ({ name, values, props }) =>
    h(
      "tr",
      props,
      h("th", h("i.key"), name),
      counts.map((count) => h("td", scoreText(values[count - 1], 3))),
    );
  return h(
    "table.readings",
    { title: help },
    h(
      "tr",
      h("th", "Test score, from 0 to 1"),
      counts.map((count) => h("th", counted(count, "pick"))),
    ),
    payoffSeries(doc, "macro_f1").map(line),
  );
}
