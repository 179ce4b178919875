// The contest: each label's term as a rectangle, as high as its weight and as wide as I(f;l).

// The mean weight stays at one height for as long as the others fit under the row's top.
const HEADROOM = 1.15;

function contestPanel(moment, layout) {
  if (!moment.frame) return selection(moment);
  const { candidates, labels, standing, isWeighted, decimals } = moment;
  const hasOffMean = isWeighted && !layout.isWide && moment.shows("lead");
  const hasLead = isWeighted && moment.shows("lead") && Boolean(moment.rival);
  const [offMeanTitle, offMeanCell] = hasOffMean ? offMeanColumn(moment) : [];
  const lead = hasLead && leadColumn(moment);

  const weights = labels.map((label) => (isWeighted ? standing.weights[label] : 1));
  const mean = isWeighted ? standing.mean : 1;
  const top = moment.card?.topWeight ?? (Math.max(mean * HEADROOM, ...weights) || 1);
  // The other labels' terms are one rectangle of the mean height, with the area of them all.
  const rests = candidates.map((each) =>
    moment.otherLabels
      ? remainder(
          labels.map((label) => each.products[label]),
          each.allLabels,
          decimals,
        )
      : 0,
  );
  const restWidths = rests.map((rest) => rest / ((moment.walk.split && standing.mean) || 1));
  const widths = candidates.flatMap(({ relevance }) => labels.map((label) => relevance[label]));
  const widest = Math.max(...widths, ...restWidths) || 1;
  const term = (candidate, weight, bits, value) => {
    const style = {
      "--width": (Math.max(bits, 0) / widest).toFixed(4),
      height: percent(weight / top),
    };
    return h(
      "div.term",
      { class: { taken: moment.isTaken(candidate), nothing: !rounded(value, decimals) } },
      h("i.area", { style }),
      !moment.isHidden && h("span.value", moment.written(value)),
    );
  };
  const cellsOf = (label) => [
    !layout.isWide && labelCell(moment, label),
    offMeanCell?.(label),
    candidates.map((each) =>
      term(each, weights[labels.indexOf(label)], each.relevance[label], each.products[label]),
    ),
    hasLead && lead.cell(label),
  ];
  const restCells = [
    !layout.isWide && restLabelCell(moment),
    hasOffMean && h("div.off-mean"),
    candidates.map((each, side) => term(each, mean, restWidths[side], rests[side])),
    hasLead && lead.rest,
  ];
  const canLookUp = !moment.card && !moment.isHidden && !moment.place && moment.frame.open > 2;
  return [
    h(
      "div.top",
      heading(`Contest for pick ${moment.step + 1}`, moment.words.contestNote),
      canLookUp && lookup(moment),
    ),
    h(
      "div.row.titles",
      !layout.isWide && h("div.label", "Label"),
      offMeanTitle,
      candidates.map((candidate) => candidateTitle(moment, candidate)),
      hasLead && lead.title,
    ),
    labelRows(moment, cellsOf, restCells),
  ];
}

/** On one scale with the lead itself, so that weights which do little look little. */
function leadColumn(moment) {
  const empty = h("div.lead-part");
  if (moment.isHidden) return { title: empty, cell: () => empty, rest: empty };
  const parts = moment.labels.map((label) => moment.leadFrom(label));
  const leads = [moment.lead(), moment.lead("equalScore")];
  const rest = moment.otherLabels ? remainder(parts, leads[0] - leads[1], moment.decimals) : 0;
  const reach = Math.max(...[...parts, rest, ...leads].map(Math.abs)) || 1;
  const cell = (part) => {
    const props = { class: { nothing: !rounded(part, moment.decimals) } };
    return h("div.lead-part", props, eitherWay(part / reach, signed(part, moment.decimals)));
  };
  const title = h("div.lead-part", "Weight's part of the lead");
  return { title, cell: (label) => cell(moment.leadFrom(label)), rest: cell(rest) };
}

function candidateTitle(moment, candidate) {
  if (moment.isHidden) return h("div.term", guessButton(moment, candidate));
  const isRival = candidate === moment.rival && !moment.card && !moment.place;
  return h(
    "div.term.contender",
    { class: { taken: moment.isTaken(candidate) } },
    moment.shows("winner") &&
      h("small", h("span", roleOf(moment, candidate)), isRival && forceButton(moment, candidate)),
    h("b", moment.featureName(candidate.feature)),
  );
}

function guessButton(moment, { feature }) {
  const { player, step, doc } = moment;
  const guess = () => player.set({ guesses: pairsText(guessesOf(player).set(step, feature)) });
  const props = { class: { guess: true }, "aria-label": `Guess ${doc.names[feature]}` };
  return button(moment.featureName(feature), guess, props);
}

function roleOf(moment, { feature, rank }) {
  const { standing, isOwn, taken, doc, place, step } = moment;
  if (feature === taken.feature)
    return feature !== standing.winner ? "forced" : isOwn ? "✓ wins" : "✓ would win";
  if (feature === standing.winner) return "top score";
  if (feature === moment.guess) return "your guess";
  if (feature === doc.walks[1 - place]?.picks[step]) return "the other's pick";
  if (feature === moment.equalWinner) return "equal weights' pick";
  if (feature === standing.runnerUp) return "runner-up";
  return isOwn ? `${ordinal(rank)} best` : "rival";
}

function ordinal(number) {
  const kind = new Intl.PluralRules("en", { type: "ordinal" }).select(number);
  return `${number}${{ one: "st", two: "nd", few: "rd" }[kind] ?? "th"}`;
}

function selection(moment) {
  const { walk, player } = moment;
  const chip = (pick, step) =>
    button([h("small", step + 1), moment.featureName(pick)], () => player.set({ step }), {
      class: { chip: true, swapped: walk.equalPicks && !walk.equalPicks.includes(pick) },
    });
  return [
    heading(
      `The ${counted(walk.picks.length, "pick")}, in order`,
      "Choose one to see its contest.",
    ),
    h("div.selection", walk.picks.map(chip)),
  ];
}
