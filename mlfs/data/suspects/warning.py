"""A warning about one column, and many of them as a few lines."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from mlfs.errors import listed, quoted

MOST_LISTED = 3
Kind = Literal["identifier", "group", "leak", "categories"]


class _Advice(NamedTuple):
    way_out: str
    of_many: str


_KINDS = {
    "identifier": _Advice(
        "It is left out of every selection, unless you give its type with `types=`.",
        "look like identifiers: {}. They are left out of every selection, unless you give their "
        "types with `types=`.",
    ),
    "group": _Advice(
        "It is left out of every selection. Unless `groups=` or `time=` names another column, the "
        'rows of each stay on one side of a split. If it is no group, say `groups="none"`.',
        "look like groups of rows: {}. They are left out of every selection, and rows are split "
        'by one of them. Name the right one with `groups=`, or say `groups="none"`.',
    ),
    "leak": _Advice(
        "If it is known only after the label is, leave it out with `drop=`.",
        "each all but equal a label: {}. Keywords and motifs often do. Leave out with `drop=` any "
        "that is known only after its label is.",
    ),
    "categories": _Advice(
        "Merge its rare categories, or leave it out with `drop=`.",
        "have too many categories for their rows: {}. Merge the rare categories, or leave the "
        "columns out with `drop=`.",
    ),
}
KINDS = tuple(_KINDS)


@dataclass(frozen=True)
class ColumnWarning:
    """`evidence` names the column. A leak `stands_out` where such columns are not the rule."""

    column: str
    kind: Kind
    evidence: str
    stands_out: bool = False

    @property
    def reason(self) -> str:
        """The evidence, then the way out."""
        return f"{self.evidence} {_KINDS[self.kind].way_out}"

    def as_data(self, worded: Callable[[str], str] = str) -> dict[str, Any]:
        return {**vars(self), "reason": worded(self.reason)}


def warning_about(column: str, kind: Kind, finding: str) -> ColumnWarning:
    return ColumnWarning(column, kind, f"{quoted(column)} {finding}")


class WarningLine(NamedTuple):
    """One warning, or all of a kind where they are many."""

    text: str
    warnings: tuple[ColumnWarning, ...]


def summed_up(warnings: Iterable[ColumnWarning]) -> list[WarningLine]:
    every, lines = list(warnings), []
    for name, kind in _KINDS.items():
        alike = tuple(warning for warning in every if warning.kind == name)
        if len(alike) <= MOST_LISTED:
            lines += [WarningLine(warning.reason, (warning,)) for warning in alike]
        else:
            names = listed((warning.column for warning in alike), MOST_LISTED)
            lines.append(WarningLine(f"{len(alike):,} columns {kind.of_many.format(names)}", alike))
    return lines


def warning_lines(warnings: Iterable[ColumnWarning]) -> list[str]:
    return [line.text for line in summed_up(warnings)]
