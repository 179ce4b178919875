// How well the picks so far predict rows that the selection has not seen.

const scoreText = (value, decimals) => (value === null ? "–" : fixed(value, decimals));

/** A line for each curve, and a flat one for the best answer that ignores the features. */
function payoffSeries({ payoff, walks }, metric) {
  const names =
    walks.length < payoff.curves.length
      ? ["with the weights", "equal weights"]
      : walks.map((walk) => walk.title);
  const kinds = ["walk-0", walks.length > 1 ? "walk-1" : "equal"];
  const curves = payoff.curves.map((curve, place) => ({
    name: names[place],
    values: curve[metric],
    labelF1: curve.labelF1,
    props: { class: { [kinds[place]]: true } },
  }));
  const floor = {
    name: "no features",
    values: curves[0].values.map(() => payoff.floor[metric][0]),
    labelF1: curves[0].values.map(() => payoff.floor.labelF1[0]),
    props: { class: { floor: true } },
  };
  return [...curves, floor];
}

function notScored(player, payoff) {
  if (payoff?.problem) return h("p.note", payoff.problem);
  if (!player.app) return h("p.note", "This page was saved without test scores.");
  if (!payoff?.seconds) return h("p.note", "Scoring on test rows… You can keep stepping.");
  return button(`Score it (about ${Math.ceil(payoff.seconds / 10) * 10} s)`, () =>
    player.set({ score: 1 }),
  );
}

function payoffTab(moment) {
  const { player, step, doc } = moment;
  const { payoff } = doc;
  if (!payoff?.curves) return notScored(player, payoff);
  const metric =
    payoff.metrics.find(({ name }) => name === player.state.metric) ?? payoff.metrics[0];
  const series = payoffSeries(doc, metric.name);
  const count = moment.isHidden ? step : Math.min(step + 1, stepsOf(player));
  const caution =
    metric.classifier !== payoff.metrics[0].classifier &&
    ` That is another classifier than F1's, so the two can disagree, above all on few rows.`;
  const reading = ({ name, values, props }) =>
    h("span", props, h("i.key"), `${name} `, h("b", scoreText(values[count - 1], 3)));
  return [
    h(
      "div.inline",
      select(
        "Metric",
        metric.name,
        payoff.metrics.map(({ name, title }) => [name, title]),
        (name) => player.set({ metric: name }),
      ),
      count > 0 && [`with ${counted(count, "pick")}:`, series.map(reading)],
    ),
    h(
      "div.columns",
      lineChart({
        width: halfWidth(player),
        series,
        first: 1,
        at: count,
        xTitle: "Features selected",
        yTitle: metric.axis,
        choose: (to) => goTo(player, to - 1),
        file: `${doc.name}-${metric.name}`,
      }),
      count > 0 && labelScores(moment, series, count),
    ),
    h(
      "p.note",
      `${metric.title} comes from ${metric.classifier}.`,
      caution,
      ` “No features” is the best that a constant answer scores. ${payoff.note}`,
    ),
  ];
}

function labelScores(moment, series, count) {
  const bar = (label, { labelF1, props }) => {
    const score = labelF1[count - 1][label];
    return h(
      "div.label-bar",
      props,
      h("span.track", h("i", { style: { width: percent(score ?? 0) } })),
      h("b", scoreText(score, 2)),
    );
  };
  const line = (label) =>
    h(
      "div.label-score",
      moment.linked(label),
      moment.labelName(label),
      h(
        "div",
        series.map((each) => bar(label, each)),
      ),
    );
  return h(
    "div",
    heading("Each label's F1", "From 0 to 1; higher is better. Macro-F1 is their mean."),
    moment.labels.map(line),
  );
}
