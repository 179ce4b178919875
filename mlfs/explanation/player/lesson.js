// The lesson's cards, and Home's short tour. Both point at the stepper's own board.

const TOUR_MS = 6000;
const CARD_ROWS = 160;
const cardOf = (player) => clamp(wholeNumber(player.state.card, 1), 1, player.doc.cards.length);
const turnTo = (player, card) => player.set({ card: clamp(card, 1, player.doc.cards.length) });

const lessonView = {
  draw(player) {
    const { cards } = player.doc;
    const number = cardOf(player);
    const card = cards[number - 1];
    const isWide = player.width >= 880;
    const width = isWide ? Math.floor(player.width * 0.56) : player.width;
    const tab = (each, at) =>
      button(at + 1, () => turnTo(player, at + 1), {
        title: each.title,
        "aria-label": `Card ${at + 1}`,
        "aria-pressed": String(at + 1 === number),
      });
    return [
      h(
        "nav.deck",
        { "aria-label": "Cards" },
        h("div.choices", cards.map(tab)),
        iconButton("back", "Back", () => turnTo(player, number - 1), { disabled: number === 1 }),
        number < cards.length
          ? button(["Next", icon("next")], () => turnTo(player, number + 1), {
              class: { primary: true },
            })
          : button("Now step through it yourself", player.finish, { class: { primary: true } }),
      ),
      h(
        "article.lesson",
        { class: { wide: isWide } },
        h(
          "div.text",
          { key: number },
          h("h2", card.title),
          card.text.map((text) => h("p", sentence(text))),
          card.question && quiz(player, card, number),
        ),
        h(
          "div.picture",
          { style: { width: `${width}px` } },
          PICTURES[card.picture.kind](player, card.picture, width),
        ),
      ),
    ];
  },

  keys: (player) => ({
    ArrowRight: () => turnTo(player, cardOf(player) + 1),
    ArrowLeft: () => turnTo(player, cardOf(player) - 1),
  }),
};

function quiz(player, { question, answers }, number) {
  const given = new Map(pairsIn(player.state.answers));
  const chosen = answers[given.get(number)];
  const give = (at) => player.set({ answers: pairsText(given.set(number, at)) });
  return h(
    "div.quiz",
    h("h3", question),
    choices(
      question,
      given.get(number),
      answers.map(({ text }, at) => [at, text]),
      give,
    ),
    chosen &&
      h(
        "p.marking",
        { role: "status", class: { right: chosen.right } },
        h("b", chosen.right ? "Right. " : "Not quite. "),
        prose(chosen.reply),
      ),
  );
}

const PICTURES = {
  board: (player, card, width) => board(new Moment(player, { card }), width, CARD_ROWS),

  table: (player) =>
    h(
      "div.panel",
      dataTable(player, false),
      h("p.note", "Each column is a day. A filled dot is yes."),
    ),

  entropy(player, { curve }, width) {
    const days = curve.length - 1;
    const yes = player.passing.days ?? days / 2;
    const choose = (to) => player.note({ days: to });
    const series = [{ values: curve, props: { class: { "walk-0": true } } }];
    return h(
      "div.panel",
      h(
        "label.inline",
        `Needed on ${yes} of ${days} days`,
        slider("Days", yes, days, choose),
        h("b", `H = ${fixed(curve[yes], 3)} bits`),
      ),
      lineChart({
        width: width - 32,
        series,
        first: 0,
        at: yes,
        xTitle: "Days on which it is needed",
        yTitle: "Entropy, in bits",
        choose,
      }),
    );
  },

  counts(player, card) {
    const moment = new Moment(player, { card });
    const { feature = 0, label = 0 } = player.passing;
    const named = (names) => names.map((name, at) => [at, name]);
    return h(
      "div.panel.counting",
      choices("Feature", feature, named(player.doc.names), (to) => player.note({ feature: to })),
      choices("Label", label, named(player.doc.labels), (to) => player.note({ label: to })),
      countTable(moment, feature, label),
    );
  },

  payoff(player, card) {
    const moment = new Moment(player, { card });
    const series = payoffSeries(player.doc, "macro_f1");
    const reading = ({ values, props }, at) =>
      h("p", props, h("i.key"), `${card.names[at]}: Macro-F1 `, h("b", fixed(values[1], 2)));
    return h("div.panel", labelScores(moment, series, 2), h("div", series.map(reading)));
  },

  left(player, card, width) {
    const moment = new Moment(player, { card });
    const line = (label) => {
      const share = moment.walk.left[card.step][label];
      const bar = h("span.track", h("i", { style: { width: percent(share) } }));
      return h(
        "div.label-score.left-chart",
        moment.labelName(label),
        h("div.label-bar", bar, h("b", fixed(share, 3))),
      );
    };
    const title = heading("Really left", "with the three picks taken together");
    return [board(moment, width, CARD_ROWS), h("div.panel", title, moment.labels.map(line))];
  },
};

const tourView = {
  draw(player) {
    const { cards } = player.doc;
    if (player.passing.frame === undefined) {
      player.passing.frame = 1;
      if (!matchMedia("(prefers-reduced-motion: reduce)").matches)
        queueMicrotask(() => player.play(TOUR_MS));
    }
    const { text, picture } = cards[player.passing.frame];
    const stopAt = (frame) => {
      player.pause();
      player.note({ frame });
    };
    const toggle = () => (player.playing ? stopAt(player.passing.frame) : player.play(TOUR_MS));
    return [
      h(
        "div.tour",
        choices(
          "Pick",
          player.passing.frame,
          cards.map(({ title }, at) => [at, title]),
          stopAt,
        ),
        iconButton(player.playing ? "pause" : "play", player.playing ? "Pause" : "Play", toggle),
        h("p", sentence(text[0])),
      ),
      board(new Moment(player, { card: picture }), player.width, 168),
    ];
  },

  tick(player) {
    player.passing.frame = (player.passing.frame + 1) % player.doc.cards.length;
    return true;
  },
};
