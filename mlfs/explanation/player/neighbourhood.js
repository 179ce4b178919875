// For MFNMI: how far one training row's neighbourhood reaches, and who is in it.

function neighbourhood(moment, { feature }) {
  const { player, doc } = moment;
  const { row, radius, viewpoint, hit, miss, margins, features } = doc.neighbourhood;
  const { inside, outside } = features[feature];
  const tallest = Math.max(...inside.map((count, bin) => count + outside[bin]));
  const bar = (count, bin) =>
    h(
      "span",
      h("i.outside", { style: { height: percent(outside[bin] / tallest) } }),
      h("i.inside", { style: { height: percent(count / tallest) } }),
    );
  const number = (value) => h("td", value === null ? "–" : fixed(value, 3));
  const line = (label) =>
    h(
      "tr",
      moment.linked(label),
      h("th", moment.labelName(label)),
      [hit, miss, margins].map((values) => number(values[label])),
    );
  const onchange = ({ target }) => {
    target.blur();
    if (target.reportValidity()) player.set({ row: target.value });
  };
  const count = inside.reduce((sum, rows) => sum + rows);
  return [
    h(
      "div.inline",
      heading(`The neighbourhood of training row${player.app ? "" : ` ${row}`}`),
      player.app &&
        h("input", {
          key: row,
          type: "number",
          "aria-label": "Training row",
          min: 1,
          max: doc.rows,
          placeholder: row,
          onchange,
        }),
    ),
    figures(
      "margins",
      ["Label", "Nearest that agrees", "Nearest that differs", "Margin"],
      moment.labels.map(line),
    ),
    h(
      "p.formula",
      `Its radius is the ${viewpoint} of its margins, ${fixed(radius, 3)}. On `,
      bold(moment, { feature }),
      `, ${count} of ${doc.rows} rows lie that close.`,
    ),
    h(
      "div.histogram",
      { role: "img", "aria-label": "Rows by value, with the neighbours filled" },
      inside.map(bar),
    ),
    h("p.note", "Rows by this feature's value, from lowest to highest. The neighbours are filled."),
  ];
}
