"""List the methods, with their options and sources."""

import argparse
import textwrap

from mlfs.cli.common import add_plugin_argument
from mlfs.selection.options import options_of, settable_options
from mlfs.selection.registry import METHODS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--markdown", action="store_true", help="print Markdown tables")
    add_plugin_argument(parser)


def run(options: argparse.Namespace) -> None:
    print(markdown_tables() if options.markdown else "\n\n".join(map(_described, METHODS)))


def overview() -> str:
    lines = ["methods (set options as mifs:gamma=10:alpha=2; `mlfs methods` lists them):"]
    for name, selector in METHODS.items():
        text = f"{selector.about.summary} {selector.about.caveat.partition('. ')[0]}"
        lines.append(
            textwrap.fill(text, 100, initial_indent=f"  {name:<14}", subsequent_indent=" " * 16)
        )
    return "\n".join(lines)


def markdown_tables() -> str:
    rows = ["| Name | Class | Family | Score of f | Options, and usual grids | Source |"]
    rows.append("|---" * 6 + "|")
    for name, selector in METHODS.items():
        about = selector.about
        options = "; ".join(
            f"`{o.name}={o.default}` {o.grid_text}".strip() for o in options_of(selector)
        )
        source = f"{about.citation}. {about.caveat.partition('. ')[0]}".strip()
        cells = [
            f"`{name}`",
            f"`{selector.__name__}`",
            about.family,
            f"$`{about.formula}`$",
            options,
            source,
        ]
        rows.append(f"| {' | '.join(cells)} |")
    rows += ["", "| Name | Departures from the source |", "|---|---|"]
    departing = {name: s.about.departures for name, s in METHODS.items() if s.about.departures}
    return "\n".join(rows + [f"| `{name}` | {text} |" for name, text in departing.items()])


def _described(name: str) -> str:
    about = METHODS[name].about
    details = [about.summary, about.caveat, f"First pick: {about.first_pick}"]
    details += [f"Source: {about.citation}", about.departures]
    details += [option.description for option in settable_options(METHODS[name])]
    indented = (textwrap.indent(textwrap.fill(line, 96), "    ") for line in details if line)
    return "\n".join([f"{name}: {about.title} ({about.family})", *indented])
