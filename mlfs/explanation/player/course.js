// Each label over the whole walk: the ratio, which never falls, beside what is really left.

const ZOOM_STEPS = 8;

/** Each view has its name, its axis title, and its value for a label at a step. */
function viewsOf({ walk }) {
  const standing = (step) => walk.steps[step]?.standings[walk.own] ?? walk.last;
  const relative = (label, step) =>
    standing(step).mean ? standing(step).weights[label] / standing(step).mean : 1;
  const latest = [
    "Each pick",
    `${walk.wording.history}, as a share of the label`,
    (label, step) => (step ? walk.cells[step - 1][label] : null),
  ];
  if (!walk.ratios) return { latest };
  return {
    raw: [
      "The ratio",
      "Relevancy Ratio: a sum, so it never falls",
      (label, step) => walk.ratios[step][label],
    ],
    relative: ["Against the mean", "Weight ÷ mean weight (higher is more neglected)", relative],
    share: [
      "Per pick",
      "Ratio ÷ number of picks (higher is more neglected)",
      (label, step) => (step ? walk.ratios[step][label] / step : null),
    ],
    latest,
  };
}

function courseTab(moment) {
  const { player, walk, step, doc } = moment;
  const views = viewsOf(moment);
  const usual = !walk.ratios ? "latest" : walk.picks.length > 10 ? "relative" : "raw";
  const view = Object.hasOwn(views, player.state.view) ? player.state.view : usual;
  const [, yTitle, value] = views[view];
  const steps = range(0, walk.picks.length + 1);
  const deciding = moment.isOverturned && moment.decidingLabel();
  const lines = (valueOf, count) =>
    moment.labels.map((label) => ({
      name: doc.shortLabels[walk.labelIds[label]] ?? doc.labels[walk.labelIds[label]],
      values: steps.slice(0, count).map((at) => valueOf(label, at)),
      props: moment.linked(label, {
        marked: moment.pins.includes(walk.labelIds[label]) || label === deciding,
      }),
    }));
  const series = lines(value);
  const nearby = series.flatMap(({ values }) =>
    values.slice(Math.max(step - ZOOM_STEPS, 0), step + ZOOM_STEPS + 1),
  );
  const isZoomed = Boolean(player.state.zoom);
  const shared = {
    width: halfWidth(player),
    first: 0,
    at: step,
    xTitle: "Features selected",
    choose: (to) => goTo(player, to),
  };
  return [
    h(
      "div.inline",
      choices(
        "View",
        view,
        Object.entries(views).map(([key, [name]]) => [key, name]),
        (key) => player.set({ view: key }),
      ),
      walk.picks.length > 2 * ZOOM_STEPS &&
        button("Zoom to nearby steps", () => player.set({ zoom: isZoomed ? null : 1 }), {
          "aria-pressed": String(isZoomed),
        }),
    ),
    h(
      "div.columns",
      h(
        "div.weights-chart",
        lineChart({
          ...shared,
          series,
          yTitle,
          domain: isZoomed ? extent(nearby.filter(Number.isFinite)) : null,
          file: `${doc.name}-weights`,
        }),
      ),
      h(
        "div.left-chart",
        lineChart({
          ...shared,
          series: lines(
            (label, at) => (at < walk.tooFewFrom[label] ? walk.left[at][label] : null),
            Math.max(...moment.labels.map((label) => walk.tooFewFrom[label]), 2),
          ),
          yTitle: "Really left, given all picks together",
          domain: [0, 1],
          file: `${doc.name}-left`,
        }),
        h("p.note", prose(moment.words.leftHelp)),
      ),
    ),
  ];
}

function halfWidth({ width }) {
  return width < 880 ? width : Math.floor((width - 32) / 2);
}
