// The tabs under the board. Only the open one is drawn.

import { forceButton, setRival } from "./candidates.js";
import { button, clipped } from "./controls.js";
import { courseTab } from "./course.js";
import { h } from "./dom.js";
import { exerciseTab } from "./exercises.js";
import { payoffTab } from "./payoff.js";
import { savePicture } from "./saving.js";
import { tableTab } from "./table.js";
import { workingTab } from "./working.js";
import { fixed } from "./written.js";

export function details(moments) {
  const [moment] = moments;
  const { player, doc } = moment;
  const ofContest = (draw) => () => {
    if (moment.isHidden) return h("p.note", "Make your guess above to see this.");
    return moment.frame
      ? draw(moment)
      : h("p.note", "The selection is complete. Step back to look into a choice.");
  };
  const tabs = [
    ["working", "The working", ofContest(workingTab)],
    ["candidates", "Candidates", ofContest(candidateTable)],
    ["course", "Over the walk", () => courseTab(moment)],
    ["payoff", "What it buys", () => payoffTab(moments)],
    doc.table && ["table", player.app ? "Edit the table" : "The table", () => tableTab(moment)],
    ["exercises", "Exercises", () => exerciseTab(player)],
  ].filter(Boolean);
  const [open, , draw] = tabs.find(([key]) => key === player.state.tab) ?? tabs[0];
  const tab = ([key, title]) =>
    h(
      "button.tab",
      {
        key,
        type: "button",
        role: "tab",
        "aria-selected": String(key === open),
        onclick: () => player.set({ tab: key }),
      },
      title,
    );
  const save = () => savePicture(player, `${doc.name}-step-${moment.step}`);
  return h(
    "div.details",
    h(
      "div.tabs",
      h("div", { role: "tablist" }, tabs.map(tab)),
      button("Save picture", save, { class: { link: true } }),
    ),
    player.unlessBelow(".tab-panel", () =>
      h("div.tab-panel", { key: open, role: "tabpanel" }, draw()),
    ),
  );
}

function candidateTable(moment) {
  const { frame, walk, isWeighted } = moment;
  const number = (value) => h("td", fixed(value, frame.decimals));
  const line = (feature) => {
    const { name, rank, terms, score, equalScore, isTaken } = moment.entrant(feature);
    return h(
      "tr",
      { key: feature, class: { taken: isTaken } },
      h(
        "th",
        h("small", rank),
        button(clipped(name), () => setRival(moment, feature), { class: { link: true } }),
      ),
      terms.map((term) => number(term.value)),
      h("td", h("b", fixed(score, frame.decimals))),
      isWeighted && number(equalScore),
      h("td", forceButton(moment, feature)),
    );
  };
  const titles = [
    "Candidate",
    ...walk.terms,
    "Score",
    ...(isWeighted ? ["At equal weights"] : []),
    "",
  ];
  return [
    h(
      "div.scrolling",
      h(
        "table.figures",
        h(
          "thead",
          h(
            "tr",
            titles.map((title) => h("th", title)),
          ),
        ),
        h("tbody", frame.features.map(line)),
      ),
    ),
    frame.features.length < frame.open &&
      h("p.note", `The leaders among ${frame.open.toLocaleString("en")} candidates.`),
  ];
}
