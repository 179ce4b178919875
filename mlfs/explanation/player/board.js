// The picture: each label has a row, which runs from its history into the contest.

const SIDE_BY_SIDE = 960;
const NARROW = 620;

function board(moment, width, rowsHeight) {
  const { doc, walk, card } = moment;
  const hasHistory = moment.shows("history") && doc.walks.length === 1;
  const isWide = hasHistory && width >= SIDE_BY_SIDE;
  const count = moment.labels.length + Math.sign(moment.otherLabels);
  const row = Math.floor(clamp(rowsHeight / count, width < NARROW ? 40 : 26, isWide ? 132 : 96));
  const half = isWide ? (width - 14) / 2 : width;
  const names = walk.labelIds.map((id) => doc.shortLabels[id] ?? doc.labels[id]);
  const longest = Math.max(...names.map((name) => name.length));
  const label = Math.round(Math.min(Math.max(9 * longest + 16, 72), half * 0.23));
  const layout = { row, label, isWide, isTall: row >= 56, width: half };
  const panel = (name, content) => h(`section.panel.${name}`, { key: name }, content);
  return h(
    "div.board",
    {
      // Where each step shows other labels, a bar that moved would join two that are unrelated.
      class: { wide: isWide, tall: layout.isTall, card, still: moment.otherLabels > 0 },
      style: { "--row": `${row}px`, "--label": `${label}px` },
    },
    hasHistory && panel("past", ratiosPanel(moment, layout)),
    moment.shows("contest") && panel("present", contestPanel(moment, layout)),
    hasHistory && !card && panel("outcome", outcomePanel(moment, layout)),
    moment.shows("scores") && panel("scores", scoresPanel(moment)),
  );
}
