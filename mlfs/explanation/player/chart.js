// Lines over the steps of a walk.

const MARGIN = { top: 24, bottom: 34, left: 42 };

/**
 * Each series has `values` (one for each x from `first`; null leaves a gap), a `name` and `props`.
 * Values beyond `domain` are cut off. A click calls `choose` with its x.
 */
function lineChart({ width, height = 300, series, first, at, domain, choose, file, ...titles }) {
  const { xTitle, yTitle } = titles;
  const last = first + series[0].values.length - 1;
  const right = width - (series.some((line) => line.name) ? Math.min(130, width / 4) : 14);
  const bottom = height - MARGIN.bottom;
  const known = series.flatMap((line) => line.values).filter(Number.isFinite);
  const yTicks = ticks(...(domain ?? extent(known)), height / 45);
  const [low, high] = [yTicks[0], yTicks.at(-1)];
  const x = (value) =>
    MARGIN.left + ((value - first) / (last - first || 1)) * (right - MARGIN.left);
  const y = (value) => bottom - ((value - low) / (high - low)) * (bottom - MARGIN.top);
  const decimals = clamp(-Math.floor(Math.log10(yTicks[1] - low) + 1e-9), 0, 6);
  const nameHeights = spread(
    series.map(({ values }) =>
      clamp(y(values.findLast(Number.isFinite) ?? low), MARGIN.top, bottom),
    ),
    bottom,
  );
  const path = (values) =>
    values
      .map((value, i) =>
        value === null
          ? ""
          : `${i && values[i - 1] !== null ? "L" : "M"}${x(first + i).toFixed(1)} ${y(value).toFixed(1)}`,
      )
      .join("");
  const line = ({ values, name, props }, place) =>
    h(
      "g.series",
      props,
      h(
        "svg",
        {
          y: MARGIN.top - 4,
          height: bottom - MARGIN.top + 8,
          width,
          viewBox: `0 ${MARGIN.top - 4} ${width} ${bottom - MARGIN.top + 8}`,
        },
        h("path", { d: path(values) }),
      ),
      Number.isFinite(values[at - first]) &&
        h("circle", { cx: x(at), cy: y(values[at - first]), r: 3.5 }),
      name &&
        h(
          "text",
          { x: right + 8, y: nameHeights[place] + 4 },
          shortened(name, (width - right) / 7.5),
          h("title", name),
        ),
    );
  const onclick = (event) => {
    const offset = event.clientX - event.currentTarget.getBoundingClientRect().left;
    choose(
      clamp(
        Math.round(first + ((offset - MARGIN.left) / (right - MARGIN.left)) * (last - first)),
        first,
        last,
      ),
    );
  };
  const saver = (kind) =>
    button(
      `Save ${kind.toUpperCase()}`,
      (event) => saveChart(event.target.closest("figure").firstChild, file, kind),
      { class: { link: true } },
    );
  return h(
    "figure",
    h(
      "svg.chart",
      {
        width,
        height,
        role: "img",
        "aria-label": `${yTitle}, by ${xTitle.toLowerCase()}`,
        onclick,
      },
      h("text.axis-title", { x: 0, y: 12 }, yTitle),
      h(
        "text.axis-title",
        { x: (MARGIN.left + right) / 2, y: height - 3, "text-anchor": "middle" },
        xTitle,
      ),
      yTicks.map((tick) =>
        h(
          "g.tick",
          h("line", { x1: MARGIN.left, x2: right, y1: y(tick), y2: y(tick) }),
          h(
            "text",
            { x: MARGIN.left - 8, y: y(tick) + 4, "text-anchor": "end" },
            fixed(tick, decimals),
          ),
        ),
      ),
      ticks(first, last, width / 70)
        .filter((tick) => Number.isInteger(tick) && tick >= first && tick <= last)
        .map((tick) =>
          h("g.tick", h("text", { x: x(tick), y: bottom + 15, "text-anchor": "middle" }, tick)),
        ),
      at === clamp(at, first, last) &&
        h("line.cursor", { x1: x(at), x2: x(at), y1: MARGIN.top, y2: bottom }),
      series.map(line),
    ),
    file && h("figcaption", saver("svg"), saver("png")),
  );
}

function extent(values) {
  return values.length
    ? [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))]
    : [0, 1];
}

/** Round numbers that enclose the range. */
function ticks(low, high, count) {
  if (high - low < 1e-9) return ticks(low - 0.05, high + 0.05, count);
  const power = 10 ** Math.floor(Math.log10((high - low) / count));
  const gap = power * [1, 2, 5, 10].find((times) => times * power * count >= high - low - 1e-12);
  return range(Math.floor(low / gap + 1e-9), Math.ceil(high / gap - 1e-9) + 1).map((i) => i * gap);
}

/** Heights for names, moved apart as little as keeps them legible. */
function spread(heights, bottom) {
  const order = range(0, heights.length).sort((a, b) => heights[a] - heights[b]);
  const moved = [...heights];
  order.forEach((at, i) => i && (moved[at] = Math.max(moved[at], moved[order[i - 1]] + 14)));
  order.toReversed().forEach((at, i) => (moved[at] = Math.min(moved[at], bottom - 14 * i)));
  return moved;
}

function shortened(name, letters) {
  return name.length > letters ? `${name.slice(0, letters - 1)}…` : name;
}
