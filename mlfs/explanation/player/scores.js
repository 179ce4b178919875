// The candidates' whole scores on one axis, and where the lead comes from.

function scoresPanel(moment) {
  if (!moment.frame) return closingPanel(moment);
  const { candidates, walk } = moment;
  const sumOf = (sign) =>
    candidates.map(({ terms }) => total(terms.map(({ value }) => Math.max(sign * value, 0))));
  // Until a guess is made, costs start from zero too, and the score is what sticks out.
  const low = moment.isHidden ? 0 : Math.min(0, ...candidates.map(({ score }) => score));
  const high = Math.max(...sumOf(1), ...(moment.isHidden ? sumOf(-1) : []));
  const at = (value) => (value - low) / (high - low || 1);
  // Each term's sign, or 0 where no candidate has it.
  const signs = walk.terms.map((_, i) =>
    Math.sign(candidates.map(({ terms }) => terms[i].value).find(Boolean) ?? Number(!i)),
  );
  const used = range(0, signs.length).filter((i) => signs[i]);
  const formula = used.map((i, place) => [
    operator(signs[i], place),
    h("span", { class: { cost: signs[i] < 0 } }, walk.terms[i]),
  ]);
  const sum = ({ terms, score }) => {
    const values = used.map((i) => terms[i].value);
    const addends = values.map((value, place) => [
      operator(value || signs[used[place]], place),
      h("span", { class: { cost: signs[used[place]] < 0 } }, moment.written(Math.abs(value))),
    ]);
    const working = used.length > 1 && [addends, ` ${equalsSign(values, score, moment.decimals)} `];
    return [working, h("b", moment.written(score))];
  };
  const line = (candidate) =>
    h(
      "div.score-row",
      { class: { taken: moment.isTaken(candidate) } },
      moment.isHidden ? guessButton(moment, candidate) : bold(moment, candidate),
      scoreBars(moment, candidate, at),
      h("p.sum", { style: { "--digits": used.length } }, !moment.isHidden && sum(candidate)),
    );
  const note = moment.isHidden && signs.includes(-1) && "how far a solid bar passes its hatching";
  return [
    heading(["Score = ", formula], note),
    h(
      "div.score-rows",
      candidates.map(line),
      h(
        "div.score-row.origin",
        h("span"),
        h("div.axis", h("small", { style: { left: percent(at(0)) } }, 0)),
      ),
    ),
    moment.shows("lead") && moment.rival && !moment.isHidden && leadLine(moment),
  ];
}

/** Gains run from zero, the split term label by label. Costs run back from their end. */
function scoreBars(moment, candidate, at) {
  const parts = candidate.terms.flatMap(({ name, value, isSplit }) => {
    if (!isSplit) return [{ id: `term ${name}`, value }];
    const byLabel = moment.labels.map((id) => ({ id, value: candidate.products[id] }));
    return [...byLabel, { id: "rest", value: value - total(byLabel.map((part) => part.value)) }];
  });
  const ends = { gain: 0, cost: moment.isHidden ? 0 : candidate.score };
  const bar = ({ id, value }) => {
    const kind = value < -1e-5 ? "cost" : "gain";
    const from = ends[kind];
    ends[kind] += Math.abs(value);
    const style = { left: percent(at(from)), width: percent(at(ends[kind]) - at(from)) };
    return h("i.part", { ...moment.linked(id, { cost: kind === "cost" }), style });
  };
  const label = candidate.terms.map(({ name, value }) => `${name} ${moment.written(value)}`);
  return h(
    "div.axis",
    { role: "img", "aria-label": label.join(", ") },
    h("i.zero", { style: { left: percent(at(0)) } }),
    parts.map(bar),
    !moment.isHidden && h("i.mark", { style: { left: percent(at(candidate.score)) } }),
  );
}

function leadLine(moment) {
  const [lead, equal] = [moment.lead(), moment.lead("equalScore")];
  const added = rounded(lead - equal, moment.decimals);
  return h(
    "p.lead",
    say`Lead over ${moment.featureName(moment.rival.feature)}: `,
    moment.isWeighted &&
      moment.step > 0 && [
        `${moment.written(equal)} at equal weights`,
        h("b.weighed", `${operator(added, 1)}${moment.written(Math.abs(added))} from the weights`),
        " = ",
      ],
    h("b", moment.written(lead)),
  );
}

function closingPanel(moment) {
  const { walk } = moment;
  if (!walk.equalPicks) return heading(walk.title, walk.summary);
  const without = (these, those) => these.filter((feature) => !those.includes(feature));
  const line = (text, features) => {
    const names = features.map((feature, at) => [at > 0 && ", ", bold(moment, { feature })]);
    return h("p", text, names);
  };
  const ours = without(walk.picks, walk.equalPicks);
  return [
    heading("Against a run with equal weights"),
    ours.length
      ? [
          line("Only with the weights: ", ours),
          line("Only without: ", without(walk.equalPicks, walk.picks)),
        ]
      : h("p", "It ends with the same features."),
  ];
}
