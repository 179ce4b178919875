"""Drawings as PDF or PNG, by Matplotlib, which needs no browser. Lengths are in inches."""

import io
import threading
from collections.abc import Callable
from functools import cache
from itertools import cycle
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib import font_manager, ticker
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path

from mlfs.errors import InputError
from mlfs.escaping import short_names, shortened
from mlfs.plots.drawings import Diagram, Drawing, Heat, Panel, Panels, Slide
from mlfs.plots.looks import DASHES, SYMBOLS, Look
from mlfs.plots.style import CELL_COLOURS, INK

COLUMN, PAGE = 3.4, 7.0
# At 240 dots an inch this is 1920 x 1080, and 7-point text reads from the back of a room.
_SLIDE, _DOTS = (8.0, 4.5), 240
# Gives a surface of this width and height to draw on.
Canvas = Callable[[tuple[float, float]], Figure | SubFigure]
_FONT, _POINTS, _ROW = "DejaVu Sans", 7, 0.14
_STYLE = {
    "font.family": _FONT,
    "font.size": _POINTS,
    # Journals refuse Type 3 fonts, which are Matplotlib's default.
    "pdf.fonttype": 42,
    "text.parse_math": False,
    # Or text in a PNG is wider than it was measured to be.
    "text.hinting": "no_hinting",
    "axes.linewidth": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    **{f"{xy}tick.labelsize": _POINTS - 1 for xy in "xy"},
    **{
        f"{xy}tick.major.{n}": v
        for xy in "xy"
        for n, v in [("size", 2), ("width", 0.5), ("pad", 2)]
    },
}
_LEGEND: dict[str, Any] = {
    "loc": "upper center",
    "frameon": False,
    "borderaxespad": 0,
    "handlelength": 2.6,
    "handletextpad": 0.4,
    "columnspacing": 1,
    "labelspacing": 0.35,
}
# What a legend's entry takes beside its label: the three lengths above, which count in font sizes.
_KEY = 4 * _POINTS / 72
# Matplotlib's settings are global, and the app draws in several threads.
_lock = threading.Lock()


def file_of(drawing: Drawing, width: float | None = None, format: str = "pdf") -> bytes:
    if width is not None and isinstance(drawing, Slide):
        raise InputError("A slide is 8 by 4.5 inches, and scales. Leave out `width=`.")
    if width is not None and not 2.5 <= width <= 20:
        raise InputError(f"`width=` must be from 2.5 to 20 inches, not {width}.")
    with _lock, matplotlib.style.context(["default", _STYLE]):
        figure, saved = Figure(_SLIDE), io.BytesIO()

        def whole(size: tuple[float, float]) -> Figure:
            figure.set_size_inches(size)
            return figure

        if isinstance(drawing, Slide):
            _slide(drawing, figure)
        elif isinstance(drawing, Diagram):
            _diagram(drawing, whole, width)
        else:
            _panels(drawing, whole, width)
        # With no date, the same results give the same bytes.
        figure.savefig(saved, format=format, dpi=_DOTS, metadata={"CreationDate": None})
    return saved.getvalue()


def _slide(slide: Slide, figure: Figure) -> None:
    (width, height), edge = _SLIDE, 0.28

    def paragraph(text: str, top: float, points: float, **font: Any) -> float:
        """Gives the depth at which it ends."""
        lines = _wrapped(text, (width - 2 * edge) * _POINTS / points, "weight" in font)
        place = edge / width, 1 - top / height
        figure.text(*place, "\n".join(lines), size=points, va="top", linespacing=1.3, **font)
        return top + len(lines) * points * 1.4 / 72

    def at(left: float, middle: float) -> Canvas:
        def part(size: tuple[float, float]) -> SubFigure:
            x, y = left / width, 1 - (middle + size[1] / 2) / height
            across, up = [x, size[0] / width, 1 - x - size[0] / width], [size[1] / height, y]
            grid = figure.add_gridspec(3, 3, width_ratios=across, height_ratios=[1 - sum(up), *up])
            return figure.add_subfigure(grid[1, 1], frameon=False)

        return part

    top = paragraph(slide.headline, 0.22, 10.5, weight="bold", color=INK)
    top, bottom = paragraph(slide.remarks, top + 0.04, 8, color=INK) + 0.08, height - 0.34
    paragraph(slide.footnote, bottom + 0.06, 6, color="0.4")
    beside = 0.0
    if slide.diagram:
        beside = max(2.8, sum(_name_widths(slide.diagram)) + 0.8)
        _diagram(slide.diagram, at(width - 0.15 - beside, (top + bottom) / 2), beside, bottom - top)
    _panels(slide.panels, at(0.2, (top + bottom) / 2), width - 0.45 - beside, bottom - top)


def _panels(
    drawing: Panels, canvas: Canvas, width: float | None, height: float | None = None
) -> None:
    panels, is_shared = drawing.panels, drawing.shares_y_title
    is_crowded = any(isinstance(p, Heat) and len(p.x_names) > 4 for p in panels)
    width = width or (COLUMN if len(panels) <= 4 and len(drawing.looks) <= 16 else PAGE)
    most = max(1, int(width / (2.2 if is_crowded else 1.65)))
    most = max(most, 3, round((1.7 * len(panels)) ** 0.5)) if height else most
    n_rows = -(-len(panels) // most)
    n_columns = -(-len(panels) // n_rows)
    # Small panels have room for only the first part of a note.
    note_lines = [
        panel.note.split(" · ")[: bool(panel.note) * (1 + (n_rows < 3))] for panel in panels
    ]
    n_note_lines = max(map(len, note_lines))
    pens = _pens(drawing.looks, for_grey=not height)
    legend = _legend_columns(drawing.looks, width)
    head = 0.08 + _ROW * (max(map(len, legend), default=0) + bool(drawing.heading))
    left, foot = 0.16 * is_shared, 0.16
    beside, under = 0.36 + 0.2 * (not is_shared), 0.2
    above = 0.04 + _ROW * any(panel.title for panel in panels) + 0.1 * n_note_lines
    wide = (width - left - 0.08) / n_columns - beside
    tall = max(0.7 * min(wide, 2.6), 1.0 if is_shared and n_rows > 1 else 1.45)
    if height:
        tall = max((height - head - foot) / n_rows - above - under, 0.05)
    height = height or head + n_rows * (above + tall + under) + foot
    figure = canvas((width, height))
    for place, panel in enumerate(panels):
        row, column = divmod(place, n_columns)
        x = left + beside + column * (beside + wide)
        y = foot + under + (n_rows - 1 - row) * (above + tall + under)
        axes = figure.add_axes((x / width, y / height, wide / width, tall / height))
        if isinstance(panel, Heat):
            _heat(axes, panel, wide)
        else:
            _lines(axes, panel, pens)
        title = _drawable(shortened(panel.title, int(wide * 17)))
        if panel.note:
            longest = max(_length(line) for lines in note_lines for line in lines)
            axes.annotate(
                "\n".join(map(_drawable, note_lines[place])),
                (0.5, 1),
                (0, 1.5 + 7 * n_note_lines),
                "axes fraction",
                "offset points",
                size=min(6, _POINTS * (wide + 0.3) / longest),
                ha="center",
                va="top",
            )
        weight, pad = "bold" if n_note_lines else "normal", 3 + 7.5 * n_note_lines
        axes.set_title(title, fontsize=_POINTS, y=1, pad=pad, weight=weight)
        if not is_shared:
            axes.set_ylabel(_drawable(panel.y_title).replace(" (", "\n("), labelpad=2)
    middle = 0.5 + (left + beside) / width / 2
    figure.text(middle, 0.03 / height, _drawable(panels[0].x_title), ha="center", va="bottom")
    if is_shared:
        centre = (foot + under + height - head - above) / 2 / height
        figure.text(0.02 / width, centre, _drawable(panels[0].y_title), rotation=90, va="center")
    figure.text(0.5, 1 - 0.04 / height, _drawable(drawing.heading), ha="center", va="top")
    if legend:
        looks = [look for column in legend for look in column]
        figure.legend(
            [Line2D([], [], **pens[look]) for look in looks],
            [_drawable(look.label) for look in looks],
            ncols=len(legend),
            **_LEGEND,
        )


def _legend_columns(looks: list[Look], width: float) -> list[list[Look]]:
    """The fewest rows that fit, read across."""
    lengths, columns = {look: _length(look.label) + _KEY for look in looks}, []
    for n_rows in range(1, len(looks) + 1):
        n_columns = -(-len(looks) // n_rows)
        columns = [looks[first::n_columns] for first in range(n_columns)]
        if sum(max(lengths[look] for look in column) for column in columns) <= width:
            break
    return columns


def _pens(looks: list[Look], for_grey: bool) -> dict[Look, dict[str, Any]]:
    """In grey only markers and dashes differ, so neighbours take turns at dashes and filling."""
    pens = {}
    for place, (look, dash) in enumerate(zip(looks, cycle(DASHES), strict=False)):
        colour = _darker(look.colour)
        takes_turns = for_grey and look.symbol and len(looks) <= len(SYMBOLS)
        dashes = DASHES[dash if takes_turns else look.dash]
        pens[look] = {
            "color": colour,
            "linewidth": 0.8,
            "linestyle": (0, dashes) if dashes else "-",
            "marker": SYMBOLS[look.symbol][0] if look.symbol else "",
            "markersize": 3.2 if for_grey else 2.2,
            "markeredgewidth": 0.7,
            "markerfacecolor": "white" if for_grey and place % 2 else colour,
        }
    return pens


def _darker(colour: str) -> tuple[float, ...]:
    return tuple(0.85 * channel for channel in to_rgb(colour))


def _lines(axes: Axes, panel: Panel, pens: dict[Look, dict[str, Any]]) -> None:
    for place, line in enumerate(panel.lines):
        if line.spread is not None:
            low, high = line.y - line.spread, line.y + line.spread
            axes.fill_between(line.x, low, high, color=line.look.colour, alpha=0.1, linewidth=0)
        # Markers are staggered, so that equal curves do not hide each other's.
        step = 1 if panel.x_names else max(1, len(line.x) // 5)
        first = place * step // len(panel.lines)
        layer = 3 - place / len(panel.lines)
        axes.plot(line.x, line.y, markevery=(first, step), zorder=layer, **pens[line.look])
    if panel.at is not None:
        axes.axvline(panel.at, color="0.55", linewidth=0.5, zorder=1)
        for line, y in panel.marks:
            mark, size = ("v", 5.8) if line.is_worse else ("o", 4.9)
            colour = _darker(line.look.colour)
            axes.plot(
                panel.at, y, mark, ms=size, c=colour, mec="w", mew=0.4, zorder=4, clip_on=False
            )
    axes.yaxis.set_major_locator(ticker.MaxNLocator(5, steps=[1, 2, 5, 10], min_n_ticks=3))
    axes.grid(axis="y", color="0.9", linewidth=0.4)
    axes.set_axisbelow(True)
    if panel.x_names:
        step = -(-len(panel.x_names) // 7)
        axes.set_xticks(range(len(panel.x_names))[::step], _names(panel.x_names)[::step])
    else:
        whole = not panel.is_share
        axes.xaxis.set_major_locator(ticker.MaxNLocator(5, integer=whole, steps=[1, 2, 5, 10]))
    if panel.is_share:
        axes.xaxis.set_major_formatter(ticker.FuncFormatter(lambda share, _: f"{100 * share:g}%"))


def _heat(axes: Axes, panel: Heat, wide: float) -> None:
    merit = np.ma.masked_invalid(panel.values if panel.higher_is_better else -panel.values)
    shades = LinearSegmentedColormap.from_list("", CELL_COLOURS)
    axes.pcolormesh(merit, cmap=shades, edgecolors="white", linewidth=0.5)
    points = min(_POINTS - 1, _POINTS * 0.85 * wide / len(panel.x_names) / _length("0.000"))
    for (row, column), value in np.ndenumerate(panel.values):
        if np.isfinite(value):
            text = f"{value:.3f}" if abs(value) < 10 else f"{value:.4g}"
            weight = "bold" if merit[row, column] == merit.max() else "normal"
            axes.text(
                column + 0.5, row + 0.5, text, size=points, weight=weight, ha="center", va="center"
            )
    axes.set_xticks(np.arange(len(panel.x_names)) + 0.5, _names(panel.x_names))
    axes.set_yticks(np.arange(len(panel.y_names)) + 0.5, _names(panel.y_names))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _name_widths(diagram: Diagram) -> list[float]:
    """Of the left side and the right."""
    sides = ([one for one in diagram.leaders if one.is_left == side] for side in (True, False))
    return [0.42 + max(_length(one.look.label, one.is_control) for one in side) for side in sides]


def _diagram(diagram: Diagram, canvas: Canvas, width: float | None, most: float = np.inf) -> None:
    """`most` is the greatest height."""
    leaders, cd, n_methods = diagram.leaders, diagram.critical_difference, len(diagram.leaders)
    left, right = _name_widths(diagram)
    width = width or (COLUMN if left + right < COLUMN - 1.1 and n_methods <= 12 else PAGE)
    if left + right > width - 0.6:
        raise InputError(f"These names need a `width=` of {left + right + 0.7:.1f} inches or more.")
    unit = (width - left - right) / max(n_methods - 1, cd or 0)
    top, first_name = -0.42 if cd else -0.2, 0.16 + 0.07 * len(diagram.bars)
    bottom = first_name + _ROW * max(leader.row for leader in leaders) + 0.4
    figure = canvas((width, min(bottom - top, most)))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(bottom, top))
    axes.set_axis_off()

    def at(rank: float) -> float:
        return left + (rank - 1) * unit

    def stroke(x: list[float], y: list[float], **pen: Any) -> None:
        axes.plot(x, y, **{"color": "black", "linewidth": 0.6, **pen})

    stroke([at(1), at(n_methods)], [0, 0])
    for rank in range(1, n_methods + 1):
        stroke([at(rank)] * 2, [0, -0.04])
        if (rank - 1) % int(np.ceil(0.16 / unit)) == 0:
            axes.text(at(rank), -0.06, str(rank), ha="center", va="bottom")
    if cd:
        stroke([at(1), at(1 + cd)], [-0.25] * 2, marker="|", markersize=4, markeredgewidth=0.6)
        axes.text(at(1 + cd / 2), -0.28, f"CD = {cd:.3f}", ha="center", va="bottom")
    for leader in leaders:
        depth, name = first_name + _ROW * leader.row, _drawable(leader.look.label)
        edge = at(1) - 0.05 if leader.is_left else at(n_methods) + 0.05
        x = at(leader.rank)
        stroke([x, x, edge], [0, depth, depth], color=_darker(leader.look.colour), linewidth=0.8)
        axes.text(
            edge,
            depth,
            f"{name} {leader.rank:.2f} " if leader.is_left else f" {leader.rank:.2f} {name}",
            ha="right" if leader.is_left else "left",
            va="center",
            weight="bold" if leader.is_control else "normal",
        )
    for place, bar in enumerate(diagram.bars):
        depths = [0.09 + 0.07 * place] * len(bar)
        stroke([at(one.rank) for one in bar], depths, linewidth=1.6, marker="o", markersize=2.4)
    caption = diagram.title, diagram.about_bars
    points = min(_POINTS, _POINTS * 0.98 * width / max(map(_length, caption)))
    text = "\n".join(map(_drawable, caption))
    axes.text(width / 2, bottom - 0.03, text, size=points, ha="center", va="bottom")


def _names(names: Any) -> list[str]:
    return [_drawable(name) for name in short_names(names, 7)]


def _wrapped(text: str, width: float, is_bold: bool) -> list[str]:
    lines: list[str] = []
    for word in _drawable(text).split():
        if lines and _length(f"{lines[-1]} {word}", is_bold) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _length(text: str, is_bold: bool = False) -> float:
    font = font_manager.FontProperties(
        family=[_FONT], size=_POINTS, weight="bold" if is_bold else "normal"
    )
    return text_to_path.get_text_width_height_descent(_drawable(text), font, False)[0] / 72


def _drawable(text: str) -> str:
    """Letters that the font lacks show as codes, as they do in LaTeX tables."""
    return "".join(c if ord(c) in _letters() else f"[U+{ord(c):04X}]" for c in text)


@cache
def _letters() -> frozenset[int]:
    return frozenset(font_manager.get_font(font_manager.findfont(_FONT)).get_charmap())
