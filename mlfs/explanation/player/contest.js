// The contest: each label's term as a rectangle, as high as its weight and as wide as I(f;l).

import { pairsIn, pairsText } from "./address.js";
import { button, clipped, heading } from "./controls.js";
import { h, percent } from "./dom.js";
import { labelName, labelRows, restName } from "./rows.js";
import { counted, decimalsApart, factors, fixed } from "./written.js";

// The mean weight stays at one height for as long as the others fit under the row's top.
const HEADROOM = 1.3;

export function contestPanel(moment, layout) {
  if (!moment.frame) return selection(moment);
  const { entrants, labels, standing, isWeighted } = moment;
  const top =
    Math.max(standing.mean * HEADROOM, ...labels.map((label) => standing.weights[label])) || 1;
  const widest = Math.max(
    ...entrants.flatMap(({ relevance }) => labels.map((label) => relevance[label])),
  );
  const column = (layout.width - 110 - (layout.isWide ? 0 : layout.label)) / entrants.length;
  const hasFactors = layout.row >= 40 && column >= 200;
  const forDigits = 12 + (moment.frame.decimals + 2) * (layout.isTall && column >= 100 ? 9.5 : 8);
  const forText = moment.isHidden ? 8 : hasFactors ? 120 : forDigits;
  const scale = {
    height: (weight) => (isWeighted ? weight / top : 0.6),
    width: (bits) =>
      `calc((100% - ${forText}px) * ${(Math.max(bits, 0) / (widest || 1)).toFixed(4)})`,
    hasFactors,
  };
  const times = labels.map((label) => standing.weights[label] / (standing.mean || 1));
  const decimals = decimalsApart([Math.min(...times), Math.max(...times)], 2, 3);
  const cellsOf = (label) => [
    !layout.isWide && labelName(moment, label),
    isWeighted && weightCell(moment, label, scale, decimals),
    entrants.map((entrant, side) => term(moment, entrant, side, label, scale)),
  ];
  const restCells = [
    !layout.isWide && restName(moment),
    isWeighted && h("div.weight"),
    entrants.map(({ rest }) =>
      h("div.term", h("span.value", h("b", fixed(rest, moment.frame.decimals)))),
    ),
  ];
  return [
    heading(`Contest for pick ${moment.step + 1}`, moment.words.contestNote),
    h(
      "div.row.titles",
      !layout.isWide && h("div.label", "Label"),
      isWeighted && h("div.weight", { title: moment.words.ratioNote }, "Weight"),
      entrants.map((entrant) => entrantTitle(moment, entrant)),
    ),
    labelRows(moment, cellsOf, restCells),
  ];
}

function entrantTitle(moment, entrant) {
  const { player, step } = moment;
  if (moment.isHidden) {
    const guesses = pairsText(new Map(pairsIn(player.state.guesses)).set(step, entrant.feature));
    const props = { class: { guess: true }, "aria-label": `Guess ${entrant.name}` };
    return h(
      "div.term",
      button(clipped(entrant.name), () => player.set({ guesses }), props),
    );
  }
  const role = moment.shows("winner") && h("small", roleOf(moment, entrant));
  return h(
    "div.term.entrant",
    { class: { taken: entrant.isTaken } },
    role,
    h("b", clipped(entrant.name)),
  );
}

function roleOf(moment, { feature, isTaken, rank }) {
  const { standing, frame, walk } = moment;
  const isOwn = moment.dial === walk.own;
  if (isTaken) return feature !== standing.winner ? "forced" : isOwn ? "✓ wins" : "✓ would win";
  if (feature === standing.winner) return "the method's own choice";
  if (feature === moment.guess?.feature) return "your guess";
  if (standing.changed && feature === frame.standings[0].winner && moment.shows("dashes")) {
    return "wins at equal weights";
  }
  if (!isOwn) return feature === standing.pair[1] ? "runner-up" : "rival";
  return rank === 2 ? "runner-up" : `number ${rank}`;
}

/** A block that stands on the row's floor. The part above the mean weight is what the weight added. */
function block(moment, label, scale, width) {
  const { weights, mean } = moment.standing;
  const [height, equal] = [scale.height(weights[label]), scale.height(mean)];
  const hasDashes = moment.isWeighted && moment.step > 0 && moment.shows("dashes");
  const added = hasDashes ? Math.max(height - equal, 0) : 0;
  return h(
    "div.block",
    { style: { width } },
    h("i.area", { style: { height: percent(height) } }),
    h("i.added", { style: { bottom: percent(equal), height: percent(added) } }),
    hasDashes && h("i.equal", { style: { height: percent(equal) } }),
  );
}

function weightCell(moment, label, scale, decimals) {
  const { weights, mean } = moment.standing;
  const times =
    moment.step > 0 &&
    mean > 0 &&
    !moment.card &&
    `${fixed(weights[label] / mean, decimals)}× mean`;
  return h(
    "div.weight",
    block(moment, label, scale, "12px"),
    h(
      "span.value",
      h("b", fixed(weights[label], weights[label] < 100 ? 2 : 1)),
      times && h("small", times),
    ),
  );
}

function term(moment, entrant, side, label, scale) {
  const { decimals } = moment.frame;
  const [bits, product] = [entrant.relevance[label], entrant.products[label]];
  const isProduct = moment.walk.split && moment.shows("weights") && moment.standing.mean !== 1;
  const working =
    isProduct && factors(moment.standing.weights[label], bits, product, decimals).join(" × ");
  const written = fixed(product, decimals);
  const title = `${moment.walk.labels[label]}: ${working ? `${working} = ` : ""}${written}`;
  return h(
    "div.term",
    {
      key: side,
      class: { taken: entrant.isTaken, nothing: !Number(product.toFixed(decimals)) },
      title: !moment.isHidden && title,
    },
    block(moment, label, scale, scale.width(bits)),
    !moment.isHidden &&
      h("span.value", h("b", written), scale.hasFactors && working && h("small", working)),
  );
}

function selection(moment) {
  const { walk, player } = moment;
  const chip = (pick, step) =>
    button([h("small", step + 1), clipped(moment.name(pick))], () => player.set({ step }), {
      class: { chip: true },
    });
  return [
    heading(
      `The ${counted(walk.picks.length, "pick")}, in order`,
      "Choose one to see its contest.",
    ),
    h("div.selection", walk.picks.map(chip)),
  ];
}
