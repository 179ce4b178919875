// The other candidates: set one against the winner, look one up, or force it.

import { pairsIn, pairsText, wholeNumber } from "./address.js";
import { button, clipped, heading } from "./controls.js";
import { h, percent, range } from "./dom.js";
import { counted, fixed } from "./written.js";

const LISTED = 6;

export function candidateList(moment) {
  const { frame, doc } = moment;
  const pixels = doc.grid && pixelGrid(moment);
  if (!frame)
    return [
      h("div.list", heading("Nothing more to pick", "Step back to look into a choice.")),
      pixels,
    ];
  if (moment.isHidden) {
    const hint = "A candidate's score is the area of its rectangles, with its other terms added.";
    return [h("div.list", heading("How to guess", hint)), pixels];
  }
  const { scores } = moment.standing;
  const order = range(0, frame.features.length);
  if (moment.dial !== moment.walk.own) order.sort((a, b) => scores[b] - scores[a]);
  const listed = order.slice(0, LISTED);
  const [low, high] = [
    Math.min(0, ...listed.map((at) => scores[at])),
    Math.max(0, ...listed.map((at) => scores[at])),
  ];
  const item = (at) => {
    const feature = frame.features[at];
    const style = { width: percent((0.96 * (scores[at] - low)) / (high - low || 1)) };
    const props = {
      key: feature,
      type: "button",
      class: { taken: feature === moment.standing.pair[0] },
      "aria-pressed": String(moment.features.includes(feature)),
      onclick: () => setRival(moment, feature),
    };
    return h(
      "button.candidate",
      props,
      clipped(moment.name(feature)),
      h("span.number", fixed(scores[at], frame.decimals)),
      h("i.bar", { style }),
    );
  };
  return [
    h(
      "div.list",
      heading(counted(frame.open, "candidate"), "Choose one to set it against the winner."),
      h("div.candidates", { style: { "--down": Math.ceil(listed.length / 2) } }, listed.map(item)),
      h(
        "div.actions",
        frame.open > LISTED && lookup(moment),
        forceButton(
          moment,
          moment.features.find((f) => f !== moment.standing.pair[0]),
        ),
      ),
      moment.player.passing.lookup &&
        h("p.note.missed", { role: "status" }, moment.player.passing.lookup),
    ),
    pixels,
  ];
}

export function setRival({ player, standing }, feature) {
  const isUndone = feature === standing.pair[0] || feature === wholeNumber(player.state.rival);
  player.set({ rival: isUndone ? null : feature });
}

/** Forced picks after this one belonged to the path that it leaves. */
export function forceButton(moment, feature) {
  const { player, step, walk } = moment;
  if (!player.app || feature === undefined || feature === walk.picks[step]) return null;
  const force = () => {
    const before = pairsIn(player.state.force);
    const kept = before.filter(([rank]) => rank <= step);
    const isOwn = feature === moment.frame.standings[walk.own].winner;
    player.set({
      force: pairsText(isOwn ? kept : [...kept, [step + 1, feature]]),
      rival: null,
      focus: null,
      guesses: null,
    });
    if (before.some(([rank]) => rank > step + 1)) {
      player.note({
        notices: [
          "The later forced picks belonged to the old path, and are dropped. Your browser's Back restores them.",
        ],
      });
    }
  };
  return button(["Force ", clipped(moment.name(feature))], force, {
    class: { force: true },
    title: "Take this feature instead, and see the weights and the later picks follow",
  });
}

function lookup(moment) {
  const onsubmit = (event) => {
    event.preventDefault();
    const [input] = event.target.elements;
    if (lookUp(moment, input.value.trim())) input.value = "";
    input.blur();
  };
  return h(
    "form.lookup",
    { onsubmit },
    h("input", {
      type: "search",
      placeholder: "Look up a feature…",
      "aria-label": "Look up a feature",
    }),
  );
}

/** By its name, in any case, or by a part of it that no other name has. */
function lookUp({ player, doc, frame, walk, step }, text) {
  const fail = (why) => player.note({ lookup: why });
  if (!text) return fail(null);
  const where = (fits) => range(0, doc.names.length).filter((feature) => fits(doc.names[feature]));
  const lower = text.toLowerCase();
  const tests = [
    (name) => name === text,
    (name) => name.toLowerCase() === lower,
    (name) => name.toLowerCase().includes(lower),
  ];
  const found = tests.map(where).find((features) => features.length);
  if (!found) return fail(`No feature is named “${text}”.`);
  if (found.length > 1)
    return fail(
      `Which one? ${found
        .slice(0, 5)
        .map((f) => doc.names[f])
        .join(", ")}${found.length > 5 ? ", …" : ""}`,
    );
  const [feature] = found;
  const rank = walk.picks.indexOf(feature);
  if (rank >= 0 && (rank < step || (rank > step && walk.forced[rank]))) {
    return fail(
      `${doc.names[feature]} is ${rank < step ? "already" : "forced as"} pick ${rank + 1}.`,
    );
  }
  if (frame.features.includes(feature)) player.set({ rival: feature });
  else if (player.app) player.set({ rival: feature, also: feature });
  else
    return fail(
      `${doc.names[feature]} is not among the leaders, which are all that this page holds.`,
    );
  return true;
}

/** Where the picks lie on the mean image. */
export function pixelGrid(moment) {
  const { doc, walk, step } = moment;
  const pixel = (ink, feature) => {
    const rank = walk.picks.indexOf(feature) + 1;
    const isPicked = rank > 0 && rank <= step;
    const standing = moment.features.includes(feature);
    const flags = {
      picked: isPicked,
      standing,
      taken: standing && !moment.isHidden && feature === moment.standing.pair[0],
    };
    return h(
      "i.pixel",
      { class: flags, style: { "--ink-share": percent(0.45 * ink) }, title: moment.name(feature) },
      isPicked && rank,
    );
  };
  const props = {
    role: "img",
    "aria-label": "The picks on the mean image",
    style: { "--across": doc.grid.width },
  };
  return h("div.pixels", props, doc.grid.ink.map(pixel));
}
