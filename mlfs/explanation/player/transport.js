// The step control, which also marks the picks that are worth a stop.

function goTo(player, step, continuing = false) {
  player.set({ step: clamp(step, 0, stepsOf(player)) || null, rival: null }, continuing);
}

function togglePlay(player) {
  if (player.playing) {
    player.pause();
    return player.draw();
  }
  goTo(player, stepOf(player) < stepsOf(player) ? stepOf(player) + 1 : 0);
  player.play(stepsOf(player) > 30 ? 900 : 1800);
}

function playOn(player) {
  const step = Math.min(stepOf(player) + 1, stepsOf(player));
  player.address.write({ step }, "replace", true);
  return step < stepsOf(player);
}

function transport(player) {
  const [step, last] = [stepOf(player), stepsOf(player)];
  const text = `${step} of ${last} picked`;
  const parting = partingOf(player.doc);
  return h(
    "nav.transport",
    { "aria-label": "Steps" },
    iconButton("back", "Back", () => goTo(player, step - 1), {
      disabled: !step,
      "aria-keyshortcuts": "ArrowLeft",
    }),
    button(["Next", icon("next")], () => goTo(player, step + 1), {
      class: { primary: true },
      disabled: step === last,
      "aria-keyshortcuts": "ArrowRight",
    }),
    iconButton(player.playing ? "pause" : "play", player.playing ? "Pause" : "Play", () =>
      togglePlay(player),
    ),
    h(
      "div.timeline",
      { class: { dense: player.width / last < 12 } },
      h("div.rail", { style: { "--done": percent(step / last) } }),
      !isGuessing(player) && timelineMarks(player.doc),
      slider("Step", step, last, (to, continuing) => goTo(player, to, continuing), {
        "aria-valuetext": text,
      }),
    ),
    h("output.count", text),
    player.doc.walks.length > 1 &&
      (parting < 0
        ? h("span.note", "The picks never part")
        : jumpButton(player, [parting], "swapped", `They part at pick ${parting + 1}`)),
  );
}

/** The first step at which two walks differ, or −1. */
const partingOf = ({ walks }) => walks[0].picks.findIndex((f, at) => f !== walks.at(-1).picks[at]);

const timelineMarks = once((doc) => {
  const [walk] = doc.walks;
  const parted = { swapped: [partingOf(doc)].filter((step) => step >= 0) };
  const forced = range(0, walk.picks.length).filter((step) => walk.forced[step]);
  const kinds = { ...(doc.walks.length > 1 ? parted : changesOf(walk)), forced };
  const marks = Object.entries(kinds).map(([kind, steps]) =>
    steps.map((step) => h(`i.${kind}`, { style: { left: percent(step / walk.picks.length) } })),
  );
  return h("div.marks", marks);
});

function jumpButton(player, steps, kind, text) {
  const next = steps.find((step) => step > stepOf(player)) ?? steps[0];
  const props = { class: { link: true, jump: true }, title: "Go to the next one" };
  return button([h(`i.${kind}`), text], () => goTo(player, next), props);
}
