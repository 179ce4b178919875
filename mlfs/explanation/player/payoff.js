// How well the picks so far predict rows that the selection has not seen.

import { lineChart } from "./chart.js";
import { clipped, heading, select } from "./controls.js";
import { halfWidth } from "./course.js";
import { h, percent } from "./dom.js";
import { goTo } from "./transport.js";
import { notScored } from "./verdict.js";
import { fixed } from "./written.js";

export function payoffTab(moments) {
  const [{ player, step, doc, payoff }] = moments;
  const waiting = moments.find((moment) => !moment.payoff?.metrics);
  if (waiting) return notScored(player, waiting.payoff);
  const place = Math.max(
    payoff.metrics.findIndex((metric) => metric.name === player.state.metric),
    0,
  );
  const metric = payoff.metrics[place];
  const series = moments.map((moment) => ({
    name: moments.length > 1 && moment.walk.title,
    values: moment.payoff.metrics[place].values,
    props: { class: { [`walk-${moment.place}`]: true } },
  }));
  const value = metric.values[step - 1];
  const classifier = `${metric.title} comes from ${metric.classifier}.`;
  const caution =
    metric.classifier !== payoff.metrics[0].classifier &&
    ` That is another classifier than F1's, so the two can disagree, above all on few rows.`;
  return [
    h(
      "div.inline",
      select(
        "Metric",
        metric.name,
        payoff.metrics.map(({ name, title }) => [name, title]),
        (name) => player.set({ metric: name }),
      ),
      Number.isFinite(value) && h("p.reading", h("b", fixed(value, 4)), ` with ${step} selected`),
    ),
    h(
      "div.columns",
      lineChart({
        width: halfWidth(player),
        series,
        first: 1,
        at: step,
        xTitle: "Features selected",
        yTitle: metric.axis,
        choose: (to) => goTo(player, to),
        file: `${doc.name}-${metric.name}`,
      }),
      step ? labelScores(moments) : h("p.note", "Take a step to see each label's F1."),
    ),
    h("p.note", classifier, caution, ` ${payoff.note}`),
  ];
}

function labelScores(moments) {
  const [first] = moments;
  const bar =
    (id) =>
    ({ payoff, step, walk, place }) => {
      const score = payoff.labelF1[step - 1][walk.labelIds.indexOf(id)];
      return (
        score !== undefined &&
        h(
          `div.purchase.walk-${place}`,
          h("span.track", h("i", { style: { width: percent(score) } })),
          h("b", fixed(score, 2)),
        )
      );
    };
  const line = (label) =>
    h(
      "div.label-score",
      first.linked(label),
      clipped(first.walk.labels[label]),
      h("div", moments.map(bar(first.walk.labelIds[label]))),
    );
  return h(
    "div",
    heading("Each label's F1", "From 0 to 1; higher is better."),
    first.labels.map(line),
  );
}
