// The tabs under the board. Only the open one is drawn.

function details(moment) {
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
    ["payoff", "Test scores", () => payoffTab(moment)],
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
  const link = (text, onclick, title) => button(text, onclick, { class: { link: true }, title });
  return h(
    "div.details",
    h(
      "div.tabs",
      h("div", { role: "tablist" }, tabs.map(tab)),
      player.app &&
        link(
          "Page to hand out",
          () => player.handOut(),
          "One file that works offline, and opens here",
        ),
      link("Save picture", () => savePicture(player, `${doc.name}-step-${moment.step}`)),
    ),
    player.unlessBelow(".tab-panel", () =>
      h("div.tab-panel", { key: open, role: "tabpanel" }, draw()),
    ),
  );
}
