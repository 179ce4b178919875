// A small yes/no data set in full. In the app, a click turns a cell over and the walk follows.

function tableTab(moment) {
  const { player, walk } = moment;
  const known = moment.isHidden ? moment.step : moment.step + 1;
  const picks = moment.isGuessing ? walk.picks.slice(0, known) : walk.picks;
  const order = picks.map((feature, step) => [step > 0 && " → ", bold(moment, { feature })]);
  return [
    dataTable(player, Boolean(player.app)),
    h(
      "p.note",
      player.app ? "Click a cell to turn it over. The test rows stay as they are." : "● is yes.",
      moment.doc.edits?.length > 0 && " Framed cells are edited.",
    ),
    picks.length > 0 && h("p.formula", "Picks: ", order),
  ];
}

function dataTable(player, isEditable) {
  const { names, features, columns } = player.doc.table;
  const flipped = new Set(player.doc.edits?.map(String));
  const cell = (column) => (value, row) => {
    const props = {
      class: { yes: value, edited: flipped.has(`${row},${column}`) },
      "aria-label": `${names[column]}, row ${row + 1}`,
    };
    if (!isEditable)
      return h("td", h("span.spot", { ...props, role: "img", "aria-label": value ? "yes" : "no" }));
    const onclick = () =>
      player.set({ flip: toggled(player.address.state.flip, `${row}:${column}`), guesses: null });
    return h(
      "td",
      h("button.spot", {
        ...props,
        type: "button",
        "aria-pressed": String(Boolean(value)),
        onclick,
      }),
    );
  };
  const group = (kind, title, from, to) =>
    h(
      `tbody.${kind}`,
      h(
        "tr",
        h("th.group", title),
        kind === "features" && columns[0].map((_, row) => h("th.group", row + 1)),
      ),
      range(from, to).map((column) =>
        h("tr", h("th", nameView(names[column])), columns[column].map(cell(column))),
      ),
    );
  return h(
    "div.scrolling",
    h(
      "table.data",
      group("features", "Features", 0, features),
      group("labels", "Labels", features, names.length),
    ),
  );
}
