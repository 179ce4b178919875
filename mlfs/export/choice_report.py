"""A choice as HTML: the parts that the page shows too, and the report in one file."""

from functools import cache
from typing import Any

import jinja2

from mlfs import __version__
from mlfs.choosing import choice_text
from mlfs.choosing.choice import FILE_NAME, Choice
from mlfs.data.dataset import Dataset
from mlfs.data.suspects.warning import warning_lines
from mlfs.errors import with_flags
from mlfs.export.recipes import Recipe
from mlfs.export.report import Block, chart, page
from mlfs.export.shell import command_line, data_words, flags_of, load_call, python_call
from mlfs.locations import own_text
from mlfs.plots.choice_curve import score_curve


def choice_report(choice: Choice, data: Dataset | None = None) -> str:
    """A page that opens offline. With `data`, it also says how to make the choice again."""
    html = html_parts()
    warnings = [("note", with_flags(line)) for line in warning_lines(choice.warnings)]
    sections: dict[str, list[Block]] = {
        "The columns": [
            *(("note", with_flags(line)) for line in choice_text.doubts(choice)),
            ("html", html.style() + html.kept(choice)),
            *(("text", line) for line in choice_text.limits(choice)),
            ("text", choice_text.score_words(choice)),
        ],
        "Each label": [("html", html.labels(choice))] if choice.labels and choice.columns else [],
        choice_text.curve_title(choice): [
            chart(score_curve(choice), f"choice-{choice.name}"),
            ("text", choice_text.curve_words(choice)),
        ],
        "Warnings": warnings or [("text", choice_text.NO_WARNINGS)],
    }
    if other := choice.without_leaks:
        sections["Without suspected leaks"] = [
            ("text", choice_text.answer(other)),
            ("html", html.kept(other)),
        ]
    sections["How it was made"] = _making(choice, data)
    sections = {title: blocks for title, blocks in sections.items() if blocks}
    return page(f"Which columns of {choice.name} to keep", sections, choice_text.answer(choice))


def choice_recipe(choice: Choice, data: Dataset) -> Recipe:
    asked = choice.constraints.changed
    lists = {name: list(asked.pop(name)) for name in ("keep", "forbid") if name in asked}
    costs = asked.pop("costs", {})
    items = lists | {"costs": [f"{name}={cost!r}" for name, cost in costs.items()]}
    # A flag for each, since a name may hold a comma.
    flags = [f"--{option}={item}" for option, some in items.items() for item in some]
    flags += ["--split-copies"] * asked.pop("split_copies", False)
    command = command_line("choose", *data_words(data), *flags, *flags_of(asked), "--out", "choice")
    call = python_call("mlfs.choose", "data", **choice.constraints.changed | lists)
    return Recipe(
        command, f"import mlfs\n\ndata = {load_call(data)}\nchoice = {call}\nprint(choice)"
    )


def _making(choice: Choice, data: Dataset | None) -> list[Block]:
    lines = [choice_text.method_words(choice), *map(with_flags, choice.notes)]
    blocks = [("text", line) for line in lines]
    if data:
        blocks += [("text", with_flags(note)) for note in data.notes]
        blocks.append(
            ("text", f"Made by mlfs {__version__} from data with SHA-256 {data.checksum}.")
        )
    if data and data.source:
        blocks += [("heading", "To choose again"), ("code", choice_recipe(choice, data).command)]
    return [
        *blocks,
        ("heading", "To keep the same columns of a new file"),
        ("code", f"mlfs apply {FILE_NAME} NEW.csv --out KEPT.csv"),
    ]


@cache
def html_parts() -> Any:
    """The template's `style()`, `kept(choice)` and `labels(choice)`, which each give HTML."""
    text, names = own_text("export/choice.html.jinja"), {"wording": choice_text}
    return jinja2.Environment(autoescape=True).from_string(text, names).module
