// The net scores on one axis, and the lead with and without the weights.

import { clipped, heading } from "./controls.js";
import { h, percent } from "./dom.js";
import { fixed, operator, rounded, total } from "./written.js";

export function netScores(moment, { width }) {
  if (!moment.frame) return heading(moment.walk.title, moment.walk.summary);
  if (moment.isHidden) return costsAlone(moment);
  const { entrants } = moment;
  const gains = entrants.map(({ terms }) => total(terms.map(({ value }) => Math.max(value, 0))));
  const low = Math.min(0, ...entrants.map(({ score }) => score));
  const span = Math.max(...gains) - low || 1;
  const at = (value) => (value - low) / span;
  const used = entrants[0].terms.map(
    (_, i) => entrants.map(({ terms }) => terms[i].value).find(Boolean) ?? 0,
  );
  const fitting = Math.floor((width - 130) / (7 * moment.frame.decimals + 32)) - used.length;
  const names = moment.walk.terms
    .map((name, i) => [name, used[i]])
    .filter(([, value], i) => value || !i);
  const formula = names.map(([name, value], i) => [
    operator(value, i),
    h("span", { class: { cost: value < 0 } }, name),
  ]);
  return [
    heading(["Score = ", formula], moment.step > 0 && !moment.card && moment.words.netNote),
    entrants.map((entrant, side) =>
      netRow(moment, entrant, side, at, partsOf(moment, entrant, used, fitting)),
    ),
    entrants.length === 2 && moment.shows("equal") && leadGauge(moment),
  ];
}

/** The score's parts in the order of the formula: the split term label by label, then the rest. */
function partsOf(moment, entrant, used, fitting) {
  return entrant.terms.flatMap(({ name, value, isSplit }, i) => {
    if (!isSplit)
      return used[i] || !i ? [{ id: `term ${name}`, name, value, isCost: used[i] < 0 }] : [];
    const { products } = entrant;
    const isWhole = !moment.otherLabels && moment.labels.length <= Math.max(fitting, 2);
    const largest = moment.labels
      .toSorted((a, b) => products[b] - products[a])
      .slice(0, Math.max(fitting - 1, 1));
    const labels = moment.labels.filter((label) => isWhole || largest.includes(label));
    const parts = labels.map((id) => ({ id, name: moment.walk.labels[id], value: products[id] }));
    const rest = value - total(labels.map((label) => products[label]));
    return isWhole ? parts : [...parts, { id: "others", name: "the other labels", value: rest }];
  });
}

function netRow(moment, entrant, side, at, parts) {
  const { decimals } = moment.frame;
  let end = 0;
  const bars = [
    ...parts.filter((part) => part.value >= 0),
    ...parts.filter((part) => part.value < 0),
  ].map((part) => {
    const from = at(Math.min(end, (end += part.value)));
    const style = { left: percent(from), width: percent(at(Math.abs(part.value)) - at(0)) };
    const title = `${part.name}: ${fixed(part.value, decimals)}`;
    return h("i.part", { ...moment.linked(part.id, { cost: part.value < 0 }), style, title });
  });
  const nonzero = parts.filter((part) => rounded(part.value, decimals));
  const sum = (parts.length > 4 && nonzero.length ? nonzero : parts).map((part, i) => [
    operator(part.value || (part.isCost ? -1 : 0), i),
    h(
      "span.addend",
      { ...moment.linked(part.id, { cost: part.value < 0 }), title: part.name },
      fixed(Math.abs(part.value), decimals),
    ),
  ]);
  return h(
    "div.net-row",
    { key: side, class: { taken: entrant.isTaken } },
    h("b.who", clipped(entrant.name)),
    h(
      "div.axis",
      h("i.zero", { style: { left: percent(at(0)) } }),
      bars,
      h("i.mark", { style: { left: percent(at(entrant.score)) } }),
    ),
    h("b.score", fixed(entrant.score, decimals)),
    h("p.sum", sum, " = ", fixed(entrant.score, decimals)),
  );
}

/** An arrow from the lead at equal weights to the lead as it is. Crossing the middle changes the pick. */
function leadGauge(moment) {
  const { entrants, frame } = moment;
  const [a, b] = entrants;
  const [lead, equal] = [a.score - b.score, a.equalScore - b.equalScore];
  const hasArrow = moment.isWeighted && moment.step > 0;
  const written = (value) =>
    rounded(value, frame.decimals) ? fixed(Math.abs(value), frame.decimals) : "a tie";
  if (!hasArrow) return h("p.lead-alone", "Lead: ", h("b", written(lead)));
  const reach = Math.max(Math.abs(lead), Math.abs(equal)) || 1;
  const [to, from] = [lead, equal].map((value) => 0.5 - (0.3 * value) / reach);
  return h(
    "div.gauge",
    h("span.side", { class: { taken: a.isTaken } }, clipped(a.name), h("small", "◂ ahead")),
    h(
      "div.beam",
      h("i.middle"),
      h("i.shift", {
        style: { left: percent(Math.min(from, to)), width: percent(Math.abs(to - from)) },
      }),
      h(
        "span.dot.before",
        { style: { left: percent(from) } },
        h("small", "equal weights: ", written(equal)),
      ),
      h(
        "span.dot.after",
        { style: { left: percent(to) } },
        h("small", "lead: ", h("b", written(lead))),
      ),
    ),
    h("span.side", { class: { taken: b.isTaken } }, clipped(b.name), h("small", "ahead ▸")),
  );
}

/** While a guess is awaited: the terms that the rectangles do not show. */
function costsAlone(moment) {
  const { entrants, walk, frame } = moment;
  const line = ({ name, terms, relevance }) =>
    h(
      "tr",
      h("th", clipped(name)),
      walk.split && h("td", fixed(total(relevance), frame.decimals)),
      terms
        .filter((term) => !term.isSplit)
        .map((term) => h("td", fixed(term.value, frame.decimals))),
    );
  const titles = [
    ...(walk.split ? [`Σ ${moment.words.symbol}, unweighted`] : []),
    ...walk.terms.filter((name) => name !== walk.split),
  ];
  return h(
    "table.figures.clues",
    h(
      "thead",
      h(
        "tr",
        h("th", "Clues"),
        titles.map((title) => h("th", title)),
      ),
    ),
    h("tbody", entrants.map(line)),
  );
}
