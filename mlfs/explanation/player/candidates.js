// The other candidates: set one against the winner, look one up, or force it.

function candidateTable(moment) {
  const { player, frame, walk, isWeighted } = moment;
  const number = (value) => h("td", moment.written(value));
  const line = (feature) => {
    const candidate = moment.candidate(feature);
    const choose = () => player.set({ rival: feature === moment.taken.feature ? null : feature });
    return h(
      "tr",
      { class: { taken: feature === moment.taken.feature } },
      h(
        "th",
        h("small", candidate.rank),
        button(moment.featureName(feature), choose, { class: { link: true } }),
      ),
      candidate.terms.map((term) => number(term.value)),
      h("td", h("b", moment.written(candidate.score))),
      isWeighted && number(candidate.equalScore),
      h("td", forceButton(moment, candidate)),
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
    h("div.scrolling", figures("candidates", titles, frame.features.map(line))),
    frame.features.length < frame.open &&
      h("p.note", `The leaders among ${counted(frame.open, "candidate")}.`),
  ];
}

/** The guesses up to this step, whose contests another pick here leaves as they were. */
function guessesUpTo(player, last) {
  return pairsText(pairsIn(player.state.guesses).filter(([step]) => step <= last));
}

/** Forced picks after this one belonged to the path that it leaves. */
function forceButton({ player, step, walk, frame, doc }, { feature }) {
  if (!player.app || feature === walk.picks[step]) return null;
  const force = () => {
    const before = pairsIn(player.state.force);
    const kept = before.filter(([rank]) => rank <= step);
    const isOwn = feature === frame.standings[walk.own].winner && !frame.heldBack.length;
    player.set({
      force: pairsText(isOwn ? kept : [...kept, [step + 1, feature]]),
      rival: null,
      focus: null,
      guesses: guessesUpTo(player, step),
    });
    if (before.some(([rank]) => rank > step + 1))
      player.note({ notices: [droppedNotice("The later forced picks belonged to the old path")] });
  };
  return button("Force", force, {
    class: { link: true },
    "aria-label": `Force ${doc.names[feature]}`,
    title: "Take this feature instead, and see the weights and the later picks follow",
  });
}

const droppedNotice = (why) => `${why}, and are dropped. Your browser's Back restores them.`;

function lookup(moment) {
  const { frame, doc, taken } = moment;
  const take = (input) => {
    if (lookUp(moment, input.value.trim())) input.value = "";
    input.blur();
  };
  const leaders = frame.features.filter((feature) => feature !== taken.feature).slice(0, 8);
  return h(
    "div.lookup",
    h("input", {
      type: "text",
      list: "leaders",
      placeholder: "Another rival…",
      "aria-label": "Look up a feature",
      onchange: ({ target }) => take(target),
    }),
    h(
      "datalist",
      { id: "leaders" },
      leaders.map((feature) => h("option", doc.names[feature])),
    ),
  );
}

/** By its name, in any case, or by a part of it that no other name has. */
function lookUp({ player, doc, frame, walk, step }, text) {
  const fail = (why) => player.note({ notices: [why] });
  if (!text) return false;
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
  if (rank >= 0 && (rank < step || frame.heldBack.includes(feature))) {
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
function pixelGrid(moment) {
  const { doc, walk, step } = moment;
  const pixel = (ink, feature) => {
    const rank = walk.picks.indexOf(feature) + 1;
    const isPicked = rank > 0 && rank <= step;
    const candidate = moment.candidates.find((each) => each.feature === feature);
    const flags = {
      picked: isPicked,
      standing: candidate,
      taken: candidate && moment.isTaken(candidate),
    };
    return h(
      "i.pixel",
      { class: flags, style: { "--ink-share": percent(0.45 * ink) }, title: doc.names[feature] },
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
