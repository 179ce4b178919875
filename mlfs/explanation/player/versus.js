// Two walks on one step control. Each half scores both winners, given its own earlier picks.

function sideBySide(moments, rowsHeight) {
  const { width } = moments[0].player;
  const isWide = width >= SIDE_BY_SIDE;
  const half = (moment) =>
    h(
      `div.half.walk-${moment.place}`,
      verdict(moment, h("span.method", moment.walk.title)),
      board(moment, isWide ? (width - 14) / 2 : width, rowsHeight - 56),
      moment.doc.grid && pixelGrid(moment),
    );
  return [orders(moments), h("div.halves", { class: { wide: isWide } }, moments.map(half))];
}

/** Both orders around this step, and how each selection scores once this pick is made. */
function orders(moments) {
  const [{ player, step, doc }] = moments;
  const count = doc.walks[0].picks.length;
  const room = player.width - (player.width < NARROW ? 150 : 330);
  const fitting = clamp(Math.floor(room / (2.2 * cellWidth(doc))), 2, count);
  const first = clamp(step - Math.floor(fitting / 2), 0, count - fitting);
  const taken = Math.min(step + 1, count);
  const line = (moment) => {
    const { walk, place } = moment;
    const chip = (at) => {
      const differs = doc.walks[0].picks[at] !== doc.walks[1].picks[at];
      const props = {
        class: { chip: true, differs, later: at > step },
        "aria-current": at === step && "step",
      };
      const content = [h("small", at + 1), moment.featureName(walk.picks[at])];
      return button(content, () => goTo(player, at), props);
    };
    const score = doc.payoff?.curves && [
      h("small", `Macro-F1 at ${taken} `),
      h("b", scoreText(doc.payoff.curves[place].macro_f1[taken - 1], 3)),
    ];
    return h(
      `div.order.walk-${place}`,
      h("b.method", nameView(walk.title)),
      range(first, Math.min(first + fitting, count)).map(chip),
      h("span.score", score || (!place && notScored(player, doc.payoff))),
    );
  };
  return h("div.orders", moments.map(line));
}
