// The step control, which also marks the picks that are worth a stop.

import { button, icon, iconButton, slider } from "./controls.js";
import { clamp, h, percent, range } from "./dom.js";
import { dialOf, isGuessing, stepOf, stepsOf } from "./moment.js";

export function goTo(player, step, continuing = false) {
  player.set({ step: clamp(step, 0, stepsOf(player)) || null, rival: null }, continuing);
}

export function togglePlay(player) {
  if (player.playing) {
    player.pause();
    return player.draw();
  }
  goTo(player, stepOf(player) < stepsOf(player) ? stepOf(player) + 1 : 0);
  player.play(stepsOf(player) > 30 ? 900 : 1800);
}

export function playOn(player) {
  const step = Math.min(stepOf(player) + 1, stepsOf(player));
  player.address.write({ step }, "continue");
  return step < stepsOf(player);
}

export function transport(player) {
  const [step, last] = [stepOf(player), stepsOf(player)];
  const [walk] = player.doc.walks;
  const stops = stopsOf(player);
  const mark = (kind) => (at) =>
    h(`i.${kind}`, { key: `${kind}${at}`, style: { left: percent(at / last) } });
  const text = `${step} of ${last} picked`;
  return h(
    "nav.transport",
    { "aria-label": "Steps" },
    iconButton("first", "First step", () => goTo(player, 0), { disabled: !step }),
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
      { class: { dense: last > 80 } },
      h("div.rail", { style: { "--done": percent(step / last) } }),
      h(
        "div.marks",
        last <= 30 && range(0, last + 1).map(mark("notch")),
        stops.steps.map(mark("stop")),
        range(0, last)
          .filter((at) => walk.forced[at])
          .map(mark("forced")),
      ),
      slider("Step", step, last, (to, continuing) => goTo(player, to, continuing), {
        "aria-valuetext": text,
      }),
    ),
    h("output.count", text),
    stops.text && jump(player, stops),
  );
}

function stopsOf(player) {
  const [walk, other] = player.doc.walks;
  const all = range(0, walk.picks.length);
  if (other) {
    const { parting } = player.doc;
    return parting === null
      ? { steps: [], text: "The picks never part" }
      : { steps: [parting], text: `They part at pick ${parting + 1}` };
  }
  if (!walk.ratios || isGuessing(player)) return { steps: [] };
  const steps = all.filter((step) => walk.steps[step].standings[dialOf(player, walk)].changed);
  return { steps, text: `The weights change ${steps.length || "none"} of ${all.length} picks` };
}

function jump(player, { steps, text }) {
  const next = steps.find((step) => step > stepOf(player)) ?? steps[0];
  const props = {
    class: { jump: true },
    disabled: !steps.length,
    title: steps.length > 0 && "Go to the next one",
  };
  return button([steps.length > 0 && h("i.stop"), text], () => goTo(player, next), props);
}
