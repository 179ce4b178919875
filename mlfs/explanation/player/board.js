// The picture: each label has a row, which runs from its history into the contest.

import { candidateList } from "./candidates.js";
import { contestPanel } from "./contest.js";
import { h } from "./dom.js";
import { netScores } from "./net.js";
import { ratiosPanel } from "./ratios.js";

const SIDE_BY_SIDE = 880;

export function board(moment, width, rowsHeight) {
  const hasHistory = moment.shows("history") && moment.doc.walks.length === 1;
  const isWide = hasHistory && width >= SIDE_BY_SIDE;
  const count = moment.labels.length + Math.sign(moment.otherLabels);
  const row = Math.floor(Math.max(Math.min(rowsHeight / count, isWide ? 132 : 68), 26));
  const half = isWide ? (width - 14) / 2 : width;
  const longest = Math.max(...moment.walk.labels.map((name) => name.length));
  const label = Math.round(
    Math.min(Math.max(8 * longest + 16, 92), half * (half < 420 ? 0.21 : 0.25)),
  );
  const layout = { row, label, isWide, isTall: row >= 56, width: half };
  const hasCandidates = hasHistory && !moment.card;
  return h(
    "div.board",
    {
      class: { wide: isWide, tall: layout.isTall, card: moment.card },
      style: { "--row": `${row}px`, "--label": `${label}px` },
    },
    hasHistory && h("section.panel.past", { key: "past" }, ratiosPanel(moment, layout)),
    h("section.panel.present", { key: "present" }, contestPanel(moment, layout)),
    hasCandidates && h("section.panel.field", { key: "field" }, candidateList(moment)),
    moment.shows("net") && h("section.panel.net", { key: "net" }, netScores(moment, layout)),
  );
}
