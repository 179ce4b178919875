// A sheet to work by hand. Python made the figures, the answers and the working.

import { wholeNumber } from "./address.js";
import { button, choices } from "./controls.js";
import { h } from "./dom.js";
import { fixed } from "./written.js";

export function exerciseTab(player) {
  const sheets = player.doc.exercises;
  const seed = wholeNumber(player.state.sheet, 1) || 1;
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
  const figures = (titles, names, rows) =>
    h(
      "table.figures",
      h(
        "thead",
        h(
          "tr",
          titles.map((title) => h("th", title)),
        ),
      ),
      h(
        "tbody",
        rows.map((values, at) =>
          h(
            "tr",
            h("th", names[at]),
            values.map((value) => h("td", fixed(value, 2))),
          ),
        ),
      ),
    );
  return h(
    "div.columns",
    { key: sheet.seed },
    h(
      "div",
      h("div.inline", h("h3", `Sheet ${sheet.seed}`), button("Another sheet", another)),
      h("p", "WFRFS has picked two features, and three candidates stand for the third pick."),
      figures(["What a pick leaves", ...sheet.labels], sheet.picks, sheet.unexplained),
      figures(
        ["Candidate", ...sheet.labels.map((label) => `I(f;${label})`), "redundancy"],
        sheet.candidates,
        sheet.relevance.map((bits, at) => [...bits, sheet.redundancy[at]]),
      ),
      h(
        "p.note",
        "A label's ratio adds up what the picks leave of it. A score is each ratio × I(f;l), added up, less the redundancy.",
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
