// One candidate's score, down to the counts.

import { wholeNumber } from "./address.js";
import { choices, clipped, heading, select } from "./controls.js";
import { h, percent, range } from "./dom.js";
import { neighbourhood } from "./neighbourhood.js";
import { labelOptions } from "./rows.js";
import { counted, factors, fixed, rounded, total } from "./written.js";

export function workingTab(moment) {
  const { player, entrants, walk } = moment;
  const side = Math.min(wholeNumber(player.state.side, 0), entrants.length - 1);
  const entrant = entrants[side];
  const largest = range(0, walk.labels.length).sort(
    (a, b) => entrant.products[b] - entrant.products[a],
  );
  const asked = walk.labelIds.indexOf(wholeNumber(player.state.label));
  const label = asked < 0 ? largest[0] : asked;
  return h(
    "div.columns",
    h(
      "div",
      choices(
        "Candidate",
        side,
        entrants.map(({ name }, at) => [at, clipped(name)]),
        (to) => player.set({ side: to || null }),
      ),
      scoreTable(moment, entrant, largest.slice(0, 12)),
      repeats(moment, entrant),
    ),
    h(
      "div",
      walk.features[entrant.feature].bins && [
        h(
          "div.inline",
          heading("The counts behind I(f;l), for"),
          select("Label", walk.labelIds[label], labelOptions(walk), (id) =>
            player.set({ label: id }),
          ),
        ),
        countTable(moment, entrant.feature, label),
      ],
      moment.doc.neighbourhood && neighbourhood(moment, entrant),
      h("div.aside", heading(moment.words.left, moment.words.leftHelp)),
    ),
  );
}

function scoreTable(moment, entrant, listed) {
  const { walk, frame, standing, words } = moment;
  const number = (value) => fixed(value, frame.decimals);
  const line = (label) => {
    const [bits, product] = [entrant.relevance[label], entrant.products[label]];
    const [weight, written] = factors(standing.weights[label], bits, product, frame.decimals);
    const cells = walk.split
      ? [weight, `× ${written}`, `= ${number(product)}`]
      : ["", "", number(bits)];
    return h(
      "tr.product",
      moment.linked(label),
      h("th", clipped(walk.labels[label])),
      cells.map((text) => h("td", text)),
    );
  };
  const split = entrant.terms.find((term) => term.isSplit);
  const others = moment.doc.labelCount - listed.length;
  const rest = split && split.value - total(listed.map((label) => entrant.products[label]));
  const sum = (kind, name, value) =>
    h(`tr.${kind}`, h("th", { colspan: 3 }, name), h("td", number(value)));
  const titles = walk.split
    ? ["Label", "Weight", words.symbol, "Term"]
    : ["Label", "", "", words.symbol];
  return h(
    "div.scrolling",
    h(
      "table.figures.working",
      h(
        "thead",
        h(
          "tr",
          titles.map((title) => h("th", title)),
        ),
      ),
      h(
        "tbody",
        listed.map(line),
        split && others > 0 && sum("others", counted(others, "other label"), rest),
      ),
      h(
        "tfoot",
        entrant.terms.map((term) =>
          sum(term.isSplit ? "subtotal" : "addition", term.name, term.value),
        ),
        sum("result", "Score", entrant.score),
      ),
    ),
  );
}

function repeats(moment, { feature }) {
  const { walk, step } = moment;
  const records = walk.features[feature].repeats;
  if (!records) return null;
  if (!step) return h("p.note", "Nothing is selected yet, so nothing can make it redundant.");
  const most = records.findLast(([pick]) => pick < step);
  if (!most) return h("p.note", "It shares next to nothing with the picks so far.");
  return h(
    "p.note",
    "Of the picks so far it repeats ",
    h("b", moment.name(walk.picks[most[0]])),
    ` most: I(f;s) = ${fixed(most[1], 3)} bits.`,
  );
}

export function countTable(moment, feature, label) {
  const { walk } = moment;
  const { bins, relevance } = walk.features[feature];
  const [entropy, bits] = [rounded(walk.entropy[label], 3), rounded(relevance[label], 3)];
  const most = Math.max(...bins.map((bin) => bin.rows));
  const line = ({ name, rows, yes }) =>
    h(
      "tr",
      h("th", clipped(name)),
      h("td", yes[label]),
      h("td", rows - yes[label]),
      h(
        "td.wide",
        h(
          "span.split",
          { style: { width: percent(rows / most) } },
          h("i", { style: { width: percent(yes[label] / rows) } }),
        ),
      ),
    );
  const titles = [
    clipped(moment.name(feature)),
    ["with ", clipped(walk.labels[label])],
    "without",
    "",
  ];
  return [
    h(
      "table.figures.counts",
      h(
        "thead",
        h(
          "tr",
          titles.map((title) => h("th", title)),
        ),
      ),
      h("tbody", bins.map(line)),
    ),
    h(
      "p.formula",
      `I(f;l) = H(l) − H(l|f) = ${fixed(entropy, 3)} − ${fixed(entropy - bits, 3)} = `,
      h("b", fixed(bits, 3)),
      " bits",
    ),
  ];
}
