// Two walks on one step control.

import { board } from "./board.js";
import { pixelGrid } from "./candidates.js";
import { button, clipped } from "./controls.js";
import { clamp, h, range } from "./dom.js";
import { goTo } from "./transport.js";
import { notScored, verdictWords } from "./verdict.js";
import { fixed } from "./written.js";

export function sideBySide(moments, rowsHeight) {
  const { width } = moments[0].player;
  const isWide = width >= 880;
  const half = (moment) =>
    h(
      `div.half.walk-${moment.place}`,
      h("div.verdict", verdictWords(moment, h("span.method", moment.walk.title))),
      board(moment, isWide ? (width - 14) / 2 : width, rowsHeight - 84),
      moment.doc.grid && pixelGrid(moment),
    );
  return [orders(moments), h("div.halves", { class: { wide: isWide } }, moments.map(half))];
}

/** Both orders around this step, and how each selection scores once this pick is made. */
function orders(moments) {
  const [{ player, step, doc }] = moments;
  const count = doc.walks[0].picks.length;
  const fitting = clamp(
    Math.floor((player.width - (player.width < 620 ? 150 : 330)) / 112),
    2,
    count,
  );
  const first = clamp(step - Math.floor(fitting / 2), 0, count - fitting);
  const taken = Math.min(step + 1, count);
  const line = ({ walk, payoff, place }) => {
    const chip = (at) => {
      const flags = {
        chip: true,
        differs: doc.walks[0].picks[at] !== doc.walks[1].picks[at],
        later: at > step,
      };
      const props = { key: at, class: flags, "aria-current": at === step && "step" };
      return button(
        [h("small", at + 1), clipped(doc.names[walk.picks[at]])],
        () => goTo(player, at),
        props,
      );
    };
    const score = payoff?.metrics && [
      h("small", `Macro-F1 at ${taken} `),
      h("b", fixed(payoff.metrics[0].values[taken - 1], 3)),
    ];
    return h(
      `div.order.walk-${place}`,
      h("b.method", clipped(walk.title)),
      range(first, Math.min(first + fitting, count)).map(chip),
      h("span.outcome", score || notScored(player, payoff)),
    );
  };
  return h("div.orders", moments.map(line));
}
