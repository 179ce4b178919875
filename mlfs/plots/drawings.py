"""What a figure shows, as plain data. `screen` draws it with Plotly and `pdf` with Matplotlib."""

from collections.abc import Sequence
from dataclasses import dataclass

from mlfs.arrays import Array
from mlfs.plots.looks import Look


@dataclass(frozen=True)
class Line:
    """A band lies `spread` above and below it. With no symbol in its look, it is a reference.

    A draft is still being computed. `is_worse` says that it is clearly below the panel's best.
    """

    look: Look
    x: Array
    y: Array
    spread: Array | None = None
    is_draft: bool = False
    is_worse: bool = False


@dataclass(frozen=True)
class Panel:
    """With `x_names`, x counts them from 0. Otherwise x is k, as a count or a share.

    `at` is the k to mark, and `note` says what holds there.
    """

    title: str
    x_title: str
    y_title: str
    lines: Sequence[Line]
    x_names: Sequence[str] = ()
    is_share: bool = False
    at: float | None = None
    note: str = ""

    @property
    def marks(self) -> list[tuple[Line, float]]:
        """Each method's finished line that has a point at `at`, with its y there."""
        lines = (line for line in self.lines if line.look.symbol and not line.is_draft)
        return [(line, float(y)) for line in lines for y in line.y[line.x == self.at]]


@dataclass(frozen=True)
class Heat:
    """`values` is y_names x x_names."""

    title: str
    x_title: str
    y_title: str
    x_names: Sequence[str]
    y_names: Sequence[str]
    values: Array
    higher_is_better: bool
    note: str = ""


@dataclass(frozen=True)
class Panels:
    """Panels in reading order, under one legend or one `heading`."""

    panels: Sequence[Panel | Heat]
    heading: str = ""

    @property
    def shares_y_title(self) -> bool:
        return len({panel.y_title for panel in self.panels}) == 1

    @property
    def looks(self) -> list[Look]:
        lines = (line for p in self.panels if isinstance(p, Panel) for line in p.lines)
        return sorted(dict.fromkeys(line.look for line in lines), key=lambda look: not look.symbol)


@dataclass(frozen=True)
class Leader:
    """A line from a method's rank down to its name, in `row` of the left or right side."""

    look: Look
    rank: float
    is_left: bool
    row: int
    is_control: bool


@dataclass(frozen=True)
class Diagram:
    """A critical-difference diagram. Each bar is the leaders that it joins."""

    title: str
    about_bars: str
    leaders: Sequence[Leader]
    bars: Sequence[Sequence[Leader]]
    critical_difference: float | None


@dataclass(frozen=True)
class Slide:
    """A verdict with its evidence. `footnote` says how that was measured."""

    headline: str
    remarks: str
    curves: Sequence[Panel]
    diagram: Diagram | None
    footnote: str

    @property
    def panels(self) -> Panels:
        return Panels(self.curves)


Drawing = Panels | Diagram | Slide
