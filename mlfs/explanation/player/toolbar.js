// What is walked, and the dial. Only the app can change the first, since that takes Python.

function toolbar(moment) {
  const { player, doc } = moment;
  const isSingle = doc.walks.length === 1;
  const guess = () => player.set({ guess: isGuessing(player) ? null : 1, rival: null });
  return h(
    "div.toolbar",
    player.app ? pickers(player) : pageTitle(player),
    isSingle &&
      button("Guess first", guess, { key: "guess", "aria-pressed": String(isGuessing(player)) }),
    !player.app && themeButton(player),
    moment.hasDial && focusDial(moment),
  );
}

function pageTitle({ doc }) {
  const size = [
    counted(doc.rows, "training row"),
    counted(doc.names.length, "feature"),
    counted(doc.labels.length, "label"),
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
  const newWalk = { guesses: null, rival: null, also: null, score: null };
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
        notices: [droppedNotice("The forced picks belonged to the other method's path")],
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

function focusDial({ player, walk, dial, frame }) {
  const focus = walk.dial[dial];
  const turn = (to, continuing) =>
    player.set({ focus: to === walk.own ? null : walk.dial[to] }, continuing);
  const meaning =
    focus === 1 ? "the paper" : focus ? "not the paper" : "equal weights, not the paper";
  const title = frame
    ? "0 gives every label the same weight, 1 is the paper, and more exaggerates the differences"
    : "The dial replays one contest, and the last step has none";
  const props = { "aria-valuetext": `${focus}, ${meaning}`, disabled: !frame };
  return h(
    "div.dial",
    { title },
    h("label", h("b", "Focus"), slider("Focus", dial, walk.dial.length - 1, turn, props)),
    h("span.badge", { class: { warning: focus !== 1 } }, h("b", focus), ` ${meaning}`),
  );
}

const MOST_FORCED_CHIPS = 3;

/** What makes this walk differ from the method's own on the data as it is. The app can undo each. */
function departures(moment) {
  const { player, doc, walk } = moment;
  const chip = (content, label, changes) =>
    player.app
      ? button([content, " ✕"], () => player.set(changes), {
          class: { chip: true },
          "aria-label": label,
          title: label,
        })
      : h("span.departure", content);
  const steps = range(0, walk.picks.length).filter((step) => walk.forced[step]);
  const undo = (undone) => ({
    force: pairsText(pairsIn(player.state.force).filter(([rank]) => !undone.includes(rank - 1))),
    step: undone[0] || null,
    guesses: guessesUpTo(player, undone[0]),
  });
  const forcedChip = (step) =>
    chip(
      [`Pick ${step + 1} forced: `, bold(moment, { feature: walk.picks[step] })],
      `Undo forced pick ${step + 1}`,
      undo([step]),
    );
  const edits = doc.edits?.length && `${counted(doc.edits.length, "cell")} edited`;
  const texts = new Set([
    ...player.passing.notices,
    ...doc.notes,
    ...doc.walks.map((w) => w.caveat),
  ]);
  const items = [
    ...(steps.length > MOST_FORCED_CHIPS
      ? [chip(`${steps.length} picks forced`, "Undo all forced picks", undo(steps))]
      : steps.map(forcedChip)),
    edits && chip(edits, `${edits}: restore the table`, { flip: null, guesses: null }),
    ...[...texts].map((text) => text && h("p.notice", { role: "status" }, text)),
  ].filter(Boolean);
  return items.length > 0 && h("div.departures", items);
}
