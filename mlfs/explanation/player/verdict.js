// What decided the pick, in words, against whichever rival is on screen.

function verdict(moment, opening = null) {
  const [headline, ...sentences] = verdictText(moment);
  const detail = sentences.filter(Boolean).map((words) => [words, " "]);
  return h(
    "div.verdict",
    h(
      "div.words",
      { "aria-live": "polite", class: { changed: moment.isOverturned } },
      h("h2", opening, headline),
      h("p", detail),
      whatIf(moment),
    ),
  );
}

/** A headline, then sentences. */
function verdictText(moment) {
  if (!moment.frame) return [...closingText(moment), tally(moment)];
  if (moment.isHidden) return [`Which is pick ${moment.step + 1}?`, hint(moment), tally(moment)];
  const [headline, ...sentences] = pickText(moment);
  return [headline, reply(moment), ...sentences, ...asides(moment), tally(moment)];
}

const bold = (moment, { feature }) => h("b", moment.featureName(feature));

function pickText(moment) {
  const { taken, rival, standing, walk, step } = moment;
  const verb = moment.isOwn ? "is" : `at focus ${walk.dial[moment.dial]} would be`;
  const name = h("b.pick", nameView(moment.doc.names[taken.feature]));
  const opening = say`Pick ${step + 1} ${verb} ${name}`;
  if (!rival) return [say`${opening}, the only feature left.`];
  const other = bold(moment, rival);
  if (taken.feature !== standing.winner) {
    const gap = moment.written(Math.abs(moment.lead()));
    return [
      say`${opening}, because it is forced.`,
      rival.feature === standing.winner
        ? say`The method itself would take ${other}, which leads by ${gap}.`
        : say`It ${moment.lead() < 0 ? "trails" : "leads"} ${other} by ${gap}.`,
    ];
  }
  if (moment.isOverturned) return overturnedText(moment, opening);
  const detail = [leadText(moment), moment.isWeighted && weightsText(moment)];
  if (moment.isRivalNamed) return [say`${opening}, ahead of ${other}.`, ...detail];
  if (!moment.isWeighted) return [say`${opening}, which has the top score.`, ...detail];
  const why = step ? "the weights did not decide it" : "it says most about the labels";
  return [say`${opening}: ${why}.`, ...detail];
}

function overturnedText(moment, opening) {
  const { taken, rival } = moment;
  const label = moment.decidingLabel();
  const [name, other, off] = [moment.labelName(label), bold(moment, rival), moment.offMean(label)];
  const isUsual = rival.feature === moment.equalWinner;
  const what = isUsual ? "changed this pick" : say`put it ahead of ${other}`;
  const how = say`${off > 0 ? "through" : "by discounting"} ${h("b.weighed", name)}`;
  const margin =
    taken.equalScore === rival.equalScore
      ? "which ties and is listed first"
      : `by ${moment.written(-moment.lead("equalScore"))}`;
  const [who, state] = off > 0 ? [taken, "still neglected"] : [rival, "already well served"];
  const size = `${fixed(100 * Math.abs(off), offMeanDecimals(moment))}%`;
  return [
    say`${opening}: the weights ${what}, ${how}.`,
    say`Equal weights would ${isUsual ? "take" : "prefer"} ${other}, ${margin}.`,
    say`But ${bold(moment, who)} says more about ${h("b", name)}, which is ${state}`,
    `(${size} ${off > 0 ? "above" : "below"} the mean weight).`,
  ];
}

function leadText(moment) {
  const { taken, rival, walk } = moment;
  const other = bold(moment, rival);
  // After "Not wheezing", "it" would be wheezing.
  const it = moment.guess === undefined ? "It" : bold(moment, taken);
  if (walk.features[rival.feature].isConstant && !walk.features[taken.feature].isConstant)
    return say`${other} is constant, and so comes last.`;
  if (taken.score === rival.score) return say`${it} ties with ${other}, and is listed first.`;
  const gains = taken.terms.map(({ value }, i) => value - rival.terms[i].value);
  const most = gains.indexOf(Math.max(...gains));
  const opening = say`${it} leads ${other} by ${moment.written(moment.lead())}`;
  const better = `${rival.terms[most].value < 0 ? "less" : "more"} ${walk.terms[most]}`;
  if (gains[0] < 0) return say`${opening}: it has less ${walk.terms[0]}, but ${better}.`;
  if (!taken.terms[most].isSplit) return say`${opening}, mostly by having ${better}.`;
  const byLabel = taken.products.map((product, label) => product - rival.products[label]);
  const label = moment.labelName(byLabel.indexOf(Math.max(...byLabel)));
  return say`${opening}, above all through what it says about ${h("b", label)}.`;
}

function weightsText(moment) {
  const { walk, frame, dial } = moment;
  if (!moment.step) return "Nothing is selected yet, so every label has weight 1.";
  const needed = walk.dial.find((_, at) => at > dial && isChangedAt(frame, at));
  const hasDialNote = moment.hasDial && !moment.isRivalNamed;
  return [
    dial > 0 && `With equal weights the lead is ${moment.written(moment.lead("equalScore"))}. `,
    hasDialNote &&
      (needed ? `Focus ${needed} would change this pick.` : "No higher focus changes it."),
  ];
}

/** What is true of this pick whatever its rival. */
function asides(moment) {
  const { walk, frame, step, doc, place } = moment;
  const [held] = frame.heldBack;
  const heldText =
    held !== undefined &&
    say`${bold(moment, { feature: held })} scores more, but is held back for the rank at which it is forced.`;
  if (doc.walks.length > 1) {
    const feature = doc.walks[1 - place].picks[step];
    const rank = walk.picks.indexOf(feature);
    const isPicked = rank >= 0 && rank < step;
    const other = bold(moment, { feature });
    return [
      heldText,
      isPicked && say`The other's pick, ${other}, is already pick ${rank + 1} here.`,
    ];
  }
  if (!walk.equalPicks || !moment.isOwn || moment.isRivalNamed || walk.forced[step])
    return [heldText];
  const rank = walk.equalPicks.indexOf(walk.picks[step]);
  const name = bold(moment, moment.taken);
  if (rank < 0)
    return [heldText, say`The set changes: a run with equal weights never takes ${name}.`];
  const orderText = say`Only the order changes: without the weights ${name} is pick ${rank + 1}.`;
  return [heldText, moment.isChanged && rank !== step && orderText];
}

function closingText(moment) {
  const { walk, doc } = moment;
  const last = h("b.pick", nameView(doc.names[walk.picks.at(-1)]));
  const curves = walk.equalPicks && doc.walks.length === 1 && doc.payoff?.curves;
  const [ours, equal] = curves ? curves.map((curve) => curve.macro_f1.at(-1)) : [];
  return [
    say`${last} completes the selection.`,
    `${walk.picks.length} of ${counted(doc.names.length, "feature")} are selected.`,
    curves &&
      `On test rows they score ${scoreText(ours, 3)}, and those of equal weights ${scoreText(equal, 3)}.`,
  ];
}

function hint({ isWeighted, step }) {
  const level = " If two look level, the weights decide: see whose wide bars lie on heavy labels.";
  return `Judge by the bars under “Score”, and choose a name.${isWeighted && step ? level : ""}`;
}

function isRightGuess(walk, step, feature) {
  const { features, standings } = walk.steps[step];
  const { scores, winner } = standings[walk.own];
  return scores[features.indexOf(feature)] === scores[features.indexOf(winner)];
}

function reply(moment) {
  const { guess, walk, step } = moment;
  if (guess === undefined) return null;
  const right = isRightGuess(walk, step, guess);
  const text = right ? "Right." : say`Not ${moment.featureName(guess)}.`;
  const isTied = right && guess !== moment.standing.winner;
  return h("b.reply", { class: { right } }, isTied ? "As good." : text);
}

function tally({ player, walk, isGuessing }) {
  const guesses = [...guessesOf(player)].filter(([step]) => walk.steps[step]);
  const right = guesses.filter((guess) => isRightGuess(walk, ...guess));
  const text = `${right.length} of ${guesses.length} right so far.`;
  return isGuessing && guesses.length > 0 && h("b.tally", text);
}

/** The dial replays one step. This offers the whole walk with its setting. */
function whatIf({ player, walk, dial, isOwn }) {
  if (isOwn) return null;
  const method = player.app?.withFocus[dial];
  const rewalk = () => player.set({ method, focus: null, guesses: null, rival: null });
  const changed = walk.steps.filter((frame) => isChangedAt(frame, dial)).length;
  return h(
    "p.what-if",
    `The earlier picks are still those of focus ${walk.dial[walk.own]}. `,
    dial > 0 && `After them, this focus decides ${changed} of ${walk.steps.length} contests. `,
    method &&
      button(`Walk it all with focus ${walk.dial[dial]}`, rewalk, { class: { link: true } }),
  );
}
