// What is walked, and the dial. Only the app can change the first, since that takes Python.

import { pairsIn, pairsText } from "./address.js";
import { button, clipped, iconButton, select, sentence, slider } from "./controls.js";
import { h, range } from "./dom.js";
import { isGuessing } from "./moment.js";
import { counted } from "./written.js";

export function toolbar(moment) {
  const { player, doc } = moment;
  const isSingle = doc.walks.length === 1;
  const guess = () =>
    player.set({ guess: isGuessing(player) ? null : 1, guesses: null, rival: null });
  return h(
    "div.toolbar",
    player.app ? pickers(player) : pageTitle(player),
    isSingle &&
      button("Guess first", guess, { key: "guess", "aria-pressed": String(isGuessing(player)) }),
    !player.app && themeButton(player),
    isSingle && moment.walk.ratios && !isGuessing(player) && focusDial(moment),
  );
}

function pageTitle({ doc }) {
  const size = [
    counted(doc.rows, "training row"),
    counted(doc.names.length, "feature"),
    counted(doc.labelCount, "label"),
  ];
  const title = `${doc.walks.map((walk) => walk.title).join(" and ")} on ${doc.name}`;
  return h("div.title", { title: doc.description }, h("h1", title), h("p.note", size.join(", ")));
}

function themeButton(player) {
  const isDark = player.state.theme
    ? player.state.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  return iconButton("theme", "Light or dark", () =>
    player.set({ theme: isDark ? "light" : "dark" }),
  );
}

function pickers(player) {
  const { app, state } = player;
  const asked = player.address.state;
  const newWalk = { guesses: null, rival: null, also: null, score: null, price: null };
  const newSet = {
    ...newWalk,
    step: null,
    force: null,
    flip: null,
    pin: null,
    row: null,
    focus: null,
  };
  const chooseMethod = (method) => {
    player.set({ ...newWalk, method, force: null, focus: null, row: null });
    if (state.force)
      player.note({
        notices: [
          "The forced picks belonged to the other method's path, and are dropped. Your browser's Back restores them.",
        ],
      });
  };
  const rivals = app.rivals.map(([method, title]) => [method, `beside ${title}`]);
  const bins = range(app.bins[0], app.bins[1] + 1).map((count) => [count, `${count} bins`]);
  const strategies = app.strategies.map((name) => [name, `equal ${name}`]);
  return [
    select(
      "Data set",
      asked.data,
      app.sets.map((name) => [name, name]),
      (data) => player.set({ ...newSet, data }),
    ),
    select("Method", asked.method ?? app.defaults.method, app.methods, chooseMethod),
    select(
      "Second method",
      asked.versus ?? "",
      [["", asked.versus ? "alone" : "beside…"], ...rivals],
      (versus) => player.set({ versus, rival: null }),
      { class: { quiet: !asked.versus } },
    ),
    app.isBinned &&
      select(
        "Bins",
        asked.bins ?? app.defaults.bins,
        bins,
        (count) => player.set({ ...newWalk, bins: count }),
        { class: { quiet: true } },
      ),
    app.isBinned &&
      select(
        "Binning",
        asked.strategy ?? app.defaults.strategy,
        strategies,
        (strategy) => player.set({ ...newWalk, strategy }),
        { class: { quiet: true } },
      ),
  ];
}

function focusDial(moment) {
  const { player, walk, dial, frame } = moment;
  const focus = walk.dial[dial];
  const turn = (to, continuing) =>
    player.set({ focus: to === walk.own ? null : walk.dial[to] }, continuing);
  const meaning =
    focus === 1 ? "the paper" : focus ? "not the paper" : "equal weights, not the paper";
  return h(
    "div.dial",
    {
      title:
        "0 gives every label the same weight, 1 is the paper, and more exaggerates the differences",
    },
    h(
      "label",
      h("b", "Focus"),
      slider("Focus", dial, walk.dial.length - 1, turn, {
        "aria-valuetext": `${focus}, ${meaning}`,
      }),
    ),
    h("span.badge", { class: { warning: focus !== 1 } }, h("b", focus), ` ${meaning}`),
    h("p.note", frame && h("span.clipped", sentence(frame.dialNote))),
  );
}

/** What makes this walk differ from the method's own on the data as it is, each with its undoing. */
export function departures(moment) {
  const { player, doc } = moment;
  const { state, app } = player;
  const forced = app ? pairsIn(state.force) : [];
  const undo = ([rank, feature]) => {
    const force = pairsText(forced.filter(([other]) => other !== rank));
    const props = { key: rank, class: { chip: true }, "aria-label": `Undo forced pick ${rank}` };
    return button(
      [`Pick ${rank} forced: `, h("b", clipped(doc.names[feature])), " ✕"],
      () => player.set({ force, step: rank - 1 || null, guesses: null }),
      props,
    );
  };
  const items = [
    ...forced.map(undo),
    app &&
      state.flip &&
      button(
        `${counted(pairsIn(state.flip).length, "cell")} edited ✕`,
        () => player.set({ flip: null, guesses: null }),
        { class: { chip: true }, title: "Restore the table" },
      ),
    ...[...player.passing.notices, ...new Set(doc.walks.map((each) => each.caveat))].map(
      (text) => text && h("p.notice", { role: "status" }, text),
    ),
  ].filter(Boolean);
  return items.length > 0 && h("div.departures", items);
}

/** The dial replays one step. This makes the whole walk with its setting. */
export function walkWithFocus({ player, walk, dial }) {
  if (dial === walk.own) return null;
  const method = player.app?.withFocus[dial];
  const rewalk = () => player.set({ method, focus: null, guesses: null, rival: null });
  return h(
    "p.what-if",
    `What if: the earlier picks are still those of focus ${walk.dial[walk.own]}. `,
    method &&
      button(`Walk it all with focus ${walk.dial[dial]}`, rewalk, { class: { link: true } }),
  );
}
