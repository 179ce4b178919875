"""Each method's colour, marker, dash and short label, for any number of methods."""

import colorsys
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from mlfs.escaping import short_names
from mlfs.plots.style import NEUTRAL, PALETTE
from mlfs.selection.registry import METHODS, title_of

_CORNER = [(-1, -1), (1, -1), (1, 1), (-1, -1)]
# By Plotly's names: Matplotlib's marker, and a character. A down triangle means "clearly worse".
SYMBOLS: dict[str, tuple[object, str]] = {
    "circle": ("o", "●"), "square": ("s", "■"), "diamond": ("D", "◆"), "triangle-up": ("^", "▲"),
    "x": ("x", "✖"), "triangle-se": (_CORNER, "◢"), "star": ("*", "★"), "cross": ("+", "✚"),
    "triangle-left": ("<", "◀"), "pentagon": ("p", "⬟"), "triangle-right": (">", "▶"),
    "diamond-tall": ("d", "⧫"),
}  # fmt: skip
DASHES = {
    "solid": (),
    "dash": (4, 1.5),
    "dot": (1, 1.3),
    "dashdot": (4, 1.3, 1, 1.3),
    "longdash": (8, 2),
}
LABEL_LIMIT = 32
LEAST_DISTANCE = 100
_GOLDEN_TURN, _FIRST_HUE = 0.381966, 0.3


@dataclass(frozen=True)
class Look:
    label: str
    colour: str
    symbol: str
    dash: str


def looks_of(methods: Sequence[str], limit: int = LABEL_LIMIT) -> dict[str, Look]:
    """A method keeps its own colour and marker, unless another of `methods` has one too like it.

    No two get the same colour or label. Up to 60 also differ in grey, by marker and dash.
    """
    labels = dict(zip(methods, short_names(list(map(title_of, methods)), limit), strict=True))
    known = {name: place for place, name in enumerate(METHODS)}
    # Methods under their own names choose first, then their variants, then all others.
    turns = sorted(labels, key=lambda method: (method not in known, _family(method) not in known))
    own = {m: known.get(_family(m), zlib.crc32(_family(m).encode()) % len(PALETTE)) for m in turns}
    first = {place: method for method, place in reversed(own.items())}
    colours = _told_apart({m: NEUTRAL if _family(m) == "random" else _colour(own[m]) for m in own})
    free: list[tuple[str, str]] = []
    looks = {}
    for method, place in own.items():
        free = free or list(product(DASHES, SYMBOLS))
        wanted = ("solid", list(SYMBOLS)[place % len(SYMBOLS)])
        dash, symbol = wanted if first[place] == method and wanted in free else _least_used(free)
        free.remove((dash, symbol))
        looks[method] = Look(labels[method], colours[method], symbol, dash)
    return {method: looks[method] for method in labels}


def _told_apart(wanted: dict[str, str]) -> dict[str, str]:
    """A colour too near an earlier one gives way to the one that is farthest from all in use."""
    given: dict[str, str] = {}
    for method, colour in wanted.items():
        if all(distance(colour, other) >= LEAST_DISTANCE for other in given.values()):
            given[method] = colour
    spare = [_colour(place) for place in range(2 * len(PALETTE) + 2 * len(wanted))]
    room = {
        colour: min(distance(colour, used) for used in given.values()) for colour in spare if given
    }
    for method in wanted:
        if method not in given:
            given[method] = taken = max(room, key=room.__getitem__)
            room = {colour: min(gap, distance(colour, taken)) for colour, gap in room.items()}
    return given


def distance(first: str, second: str) -> float:
    """Between two colours, with each channel weighted roughly as the eye weighs it."""
    channels = zip((3, 4, 2), bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return sum(weight * (a - b) ** 2 for weight, a, b in channels) ** 0.5


def _family(method: str) -> str:
    return method.partition(":")[0]


def _least_used(free: list[tuple[str, str]]) -> tuple[str, str]:
    dashes, symbols = zip(*free, strict=True)
    return max(free, key=lambda pair: (symbols.count(pair[1]), dashes.count(pair[0])))


def _colour(place: int) -> str:
    """Past the palette, mid-tones whose hues stay as far apart as they can."""
    if place < len(PALETTE):
        return PALETTE[place]
    hue = (_FIRST_HUE + place * _GOLDEN_TURN) % 1
    channels = colorsys.hls_to_rgb(hue, 0.42 + 0.06 * (place % 3), 0.62)
    return f"#{bytes(round(255 * channel) for channel in channels).hex()}"
