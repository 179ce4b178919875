// One candidate's score, down to the counts.

function workingTab(moment) {
  const { player, candidates, walk, doc } = moment;
  const usual = candidates.indexOf(moment.taken);
  const side = Math.min(wholeNumber(player.state.side, usual), candidates.length - 1);
  const candidate = candidates[side];
  const largest = range(0, walk.labelIds.length).sort(
    (a, b) => candidate.products[b] - candidate.products[a],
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
        candidates.map(({ feature }, at) => [at, moment.featureName(feature)]),
        (to) => player.set({ side: to === usual ? null : to }),
      ),
      scoreTable(moment, candidate, largest.slice(0, 12)),
      repeats(moment, candidate),
    ),
    h(
      "div",
      walk.features[candidate.feature].bins && [
        h(
          "div.inline",
          heading(prose("The counts behind I(f;ℓ), for")),
          select("Label", walk.labelIds[label], labelOptions(doc), (id) =>
            player.set({ label: id }),
          ),
        ),
        countTable(moment, candidate.feature, label),
      ],
      doc.neighbourhood && neighbourhood(moment, candidate),
    ),
  );
}

/** What is written here adds up: the other labels, or a line of its own, take up the rounding. */
function scoreTable(moment, { relevance, products, terms, score }, listed) {
  const { walk, standing, words, decimals } = moment;
  const line = (label) => {
    const [weight, bits] = factors(standing.weights[label], relevance[label], decimals);
    const product = moment.written(products[label]);
    const cells = walk.split ? [weight, `× ${bits}`, `= ${product}`] : ["", "", product];
    return h(
      "tr.product",
      moment.linked(label),
      h("th", moment.labelName(label)),
      cells.map((text) => h("td", text)),
    );
  };
  const sum = (kind, name, value) =>
    h(`tr.${kind}`, h("th", { colspan: 3 }, name), h("td", moment.written(value)));
  const rounding = (value) => value !== 0 && sum("rounding", "rounding", value);
  const split = terms.find((term) => term.isSplit);
  const others = moment.doc.labels.length - listed.length;
  const shown = listed.map((label) => products[label]);
  const rest = split && remainder(shown, split.value, decimals);
  const symbol = prose(words.symbol);
  const values = terms.map((term) => term.value);
  return h(
    "div.scrolling",
    figures(
      "working",
      walk.split ? ["Label", "Weight", symbol, "Term"] : ["Label", "", "", symbol],
      listed.map(line),
      split && (others ? sum("others", counted(others, "other label"), rest) : rounding(rest)),
      terms.map((term) => sum(term.isSplit ? "subtotal" : "addition", term.name, term.value)),
      rounding(remainder(values, score, decimals)),
      sum("result", "Score", score),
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
    bold(moment, { feature: walk.picks[most[0]] }),
    prose(` most: I(f;s) = ${fixed(most[1], 3)} bits.`),
  );
}

function countTable(moment, feature, label) {
  const { walk } = moment;
  const { bins, relevance } = walk.features[feature];
  const [entropy, bits] = [walk.entropy[label], relevance[label]];
  const rowsOf = ({ yes, no }) => yes[label] + no[label];
  const most = Math.max(...bins.map(rowsOf), 1);
  const line = (bin) => {
    const share = h("i", { style: { width: percent(bin.yes[label] / (rowsOf(bin) || 1)) } });
    return h(
      "tr",
      h("th", bin.name),
      h("td", bin.yes[label]),
      h("td", bin.no[label]),
      h("td.wide", h("span.split", { style: { width: percent(rowsOf(bin) / most) } }, share)),
    );
  };
  const titles = [moment.featureName(feature), ["with ", moment.labelName(label)], "without", ""];
  const sign = equalsSign([entropy, bits - entropy], bits, 3);
  return [
    figures("counts", titles, bins.map(line)),
    h(
      "p.formula",
      prose(`I(f;ℓ) = H(ℓ) − H(ℓ|f) = ${fixed(entropy, 3)} − ${fixed(entropy - bits, 3)} ${sign} `),
      h("b", fixed(bits, 3)),
      " bits",
    ),
  ];
}
