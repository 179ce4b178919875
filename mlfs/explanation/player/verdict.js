// What decided the pick, and what that bought.

import { pairsIn, pairsText } from "./address.js";
import { button, clipped, sentence } from "./controls.js";
import { h, percent } from "./dom.js";
import { isGuessing } from "./moment.js";
import { counted, decimalsApart, fixed } from "./written.js";

export function verdict(moment) {
  return h("div.verdict", verdictWords(moment), !moment.isHidden && bought(moment));
}

export function verdictWords(moment, opening = null) {
  const [headline, detail] = verdictText(moment);
  const props = {
    "aria-live": "polite",
    class: { changed: !moment.isHidden && moment.standing.changed },
  };
  return h("div.words", props, h("h2", opening, headline), h("p", detail));
}

function verdictText(moment) {
  const { walk, standing, guess, player } = moment;
  if (!moment.frame) {
    const last = h("b", moment.name(walk.picks.at(-1)));
    return [
      [last, " completes the selection."],
      [
        `${counted(walk.picks.length, "feature")} of ${moment.doc.names.length.toLocaleString("en")} are selected. `,
        tally(moment),
      ],
    ];
  }
  if (moment.isHidden)
    return [
      `Which is pick ${moment.step + 1}?`,
      ["Choose one of the names above the rectangles. ", tally(moment)],
    ];
  if (!guess || !isGuessing(player))
    return [sentence(standing.headline), sentence(standing.detail)];
  const isRight = guess.feature === standing.winner;
  const reply = h("span.reply", { class: { right: isRight } }, sentence(guess.reply));
  return [
    sentence(standing.headline),
    [reply, " ", isRight && [sentence(standing.detail), " "], tally(moment)],
  ];
}

function tally({ player, walk }) {
  const guesses = pairsIn(player.state.guesses).filter(([step]) => walk.steps[step]);
  const right = guesses.filter(
    ([step, feature]) => walk.steps[step].standings[walk.own].winner === feature,
  );
  return (
    isGuessing(player) && guesses.length > 0 && `${right.length} of ${guesses.length} right so far.`
  );
}

/** Macro-F1 on test rows with each side of the contest as the next pick. */
export function bought(moment) {
  const { payoff, player, step } = moment;
  const frame = (...content) =>
    h("div.bought", h("h3", "What it buys: ", h("span", "Macro-F1 on test rows")), content);
  if (!payoff?.pairs) return frame(notScored(player, payoff));
  const sides = moment.frame
    ? moment.entrants.map(({ name, feature, isTaken }) => [
        name,
        payoff.pairs[`${step}:${feature}`],
        isTaken,
      ])
    : [[`all ${step} picks`, payoff.metrics[0].values.at(-1), true]];
  const decimals = decimalsApart(sides.map(([, score]) => score).filter(Number.isFinite), 2, 4);
  const price = () =>
    player.set({ price: pairsText(moment.features.map((feature) => [step, feature])) });
  const title = "Each rival needs classifiers of its own, so only some are scored beforehand";
  const unscored = player.app
    ? button("score it", price, { title, class: { link: true } })
    : h("small", { title }, "not scored");
  const line = ([name, score, taken], side) =>
    h(
      "div.purchase",
      { key: side, class: { taken } },
      clipped(name),
      h("span.track", h("i", { style: { width: percent(score ?? 0) } })),
      score === undefined ? unscored : h("b", fixed(score, decimals)),
    );
  return frame(sides.map(line));
}

export function notScored(player, payoff) {
  if (payoff?.problem) return h("p.note", payoff.problem);
  if (!payoff?.seconds) return h("p.note", "Scoring… You can keep stepping.");
  return button(`Score it (about ${Math.ceil(payoff.seconds / 10) * 10} s)`, () =>
    player.set({ score: 1 }),
  );
}
