// A sheet to work by hand. Python made the figures, the answers and the working.

function exerciseTab(player) {
  const sheets = player.doc.exercises;
  const seed = wholeNumber(player.state.sheet, player.app ? 1 : sheets[0].seed) || 1;
  const sheet = sheets.find((each) => each.seed === seed) ?? (player.app ? null : sheets[0]);
  if (!sheet) return h("p.note", "Making the sheet…");
  const answers = player.state.answers?.split("_") ?? [];
  const answer = (place) => (text) =>
    player.set({
      answers: sheet.questions
        .map((_, at) => (at === place ? text : (answers[at] ?? "")))
        .join("_"),
    });
  const another = () => {
    const next = sheet.seed + 1;
    const isHeld = sheets.some((each) => each.seed === next);
    player.set({ sheet: isHeld || player.app ? next : sheets[0].seed, answers: null });
    if (!isHeld) player.ask?.();
  };
  const given = (titles, names, rows) => {
    const cell = (value) => h("td", fixed(value, 2));
    const line = (values, at) => h("tr", h("th", names[at]), values.map(cell));
    return figures("given", titles.map(prose), rows.map(line));
  };
  return h(
    "div.columns",
    { key: sheet.seed },
    h(
      "div",
      h("div.inline", h("h3", `Sheet ${sheet.seed}`), button("Another sheet", another)),
      sheet.seed !== seed &&
        h(
          "p.notice",
          `This page holds sheets ${sheets[0].seed} to ${sheets.at(-1).seed}, not ${seed}.`,
        ),
      h("p", "WFRFS has picked two features, and three candidates stand for the third pick."),
      given(["What a pick leaves", ...sheet.labels], sheet.picks, sheet.unexplained),
      given(
        ["Candidate", ...sheet.labels.map((label) => `I(f;${label})`), "redundancy"],
        sheet.candidates,
        sheet.relevance.map((bits, at) => [...bits, sheet.redundancy[at]]),
      ),
      h(
        "p.note",
        prose(
          "A label's ratio adds up what the picks leave of it. A score is each ratio × I(f;ℓ), added up, less the redundancy.",
        ),
      ),
    ),
    h(
      "ol.questions",
      sheet.questions.map((each, place) => question(each, answers[place], answer(place))),
    ),
  );
}

function question({ text, choices: options, answer, tolerance, working }, given, give) {
  const onsubmit = (event) => {
    event.preventDefault();
    const [input] = event.target.elements;
    const typed = input.value.trim().replace(",", ".").replace("−", "-");
    input.setCustomValidity(
      typed && Number.isFinite(Number(typed)) ? "" : "Write a number, such as 1.25.",
    );
    if (!input.reportValidity()) return;
    input.blur();
    give(typed);
  };
  const oninput = ({ target }) => target.setCustomValidity("");
  const isRight = options ? given === answer : Math.abs(Number(given) - answer) <= tolerance;
  return h(
    "li",
    h("p", text),
    options
      ? choices(
          text,
          given,
          options.map((option) => [option, option]),
          give,
        )
      : h(
          "form.inline",
          { onsubmit },
          h("input", { type: "text", "aria-label": text, placeholder: given, oninput }),
          h("button.button", "Check"),
        ),
    given &&
      h(
        "div.marking",
        { role: "status", class: { right: isRight } },
        h("b", isRight ? "Right." : `Not ${given}.`),
        working.map((line) => h("p", line)),
      ),
  );
}
