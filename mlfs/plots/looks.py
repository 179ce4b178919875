"""Each method's colour, marker, dash and short label, for any number of methods."""

import colorsys
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, product

from mlfs.escaping import short_names
from mlfs.plots.style import NEUTRAL, PALETTE
from mlfs.selection.registry import METHODS, title_of

# By Plotly's names, with Matplotlib's beside them.
SYMBOLS = {
    "circle": "o", "square": "s", "diamond": "D", "triangle-up": "^", "x": "X",
    "triangle-down": "v", "star": "*", "cross": "P", "triangle-left": "<", "pentagon": "p",
    "triangle-right": ">", "diamond-tall": "d",
}  # fmt: skip
DASHES = {
    "solid": (),
    "dash": (4, 1.5),
    "dot": (1, 1.3),
    "dashdot": (4, 1.3, 1, 1.3),
    "longdash": (8, 2),
}
LABEL_LIMIT = 32
_GOLDEN_TURN = 0.381966


@dataclass(frozen=True)
class Look:
    label: str
    colour: str
    symbol: str
    dash: str


def looks_of(methods: Sequence[str], limit: int = LABEL_LIMIT) -> dict[str, Look]:
    """A method keeps its own colour and marker, unless another of `methods` has taken them.

    No two get the same colour or label. Up to 60 also differ in grey, by marker and dash.
    """
    labels = dict(zip(methods, short_names(list(map(title_of, methods)), limit), strict=True))
    known = {name: place for place, name in enumerate(METHODS)}
    # Methods under their own names choose first, then their variants, then all others.
    turns = sorted(labels, key=lambda method: (method not in known, _family(method) not in known))
    own = {m: known.get(_family(m), zlib.crc32(_family(m).encode()) % len(PALETTE)) for m in turns}
    first = {place: method for method, place in reversed(own.items())}
    spare = (place for place in count() if place not in first)
    free: list[tuple[str, str]] = []
    looks = {}
    for method, place in own.items():
        is_first = first[place] == method
        free = free or list(product(DASHES, SYMBOLS))
        wanted = ("solid", list(SYMBOLS)[place % len(SYMBOLS)])
        dash, symbol = wanted if is_first and wanted in free else _least_used(free)
        free.remove((dash, symbol))
        colour = _colour(place if is_first else next(spare))
        is_chance = is_first and _family(method) == "random"
        looks[method] = Look(labels[method], NEUTRAL if is_chance else colour, symbol, dash)
    return {method: looks[method] for method in labels}


def _family(method: str) -> str:
    return method.partition(":")[0]


def _least_used(free: list[tuple[str, str]]) -> tuple[str, str]:
    dashes, symbols = zip(*free, strict=True)
    return max(free, key=lambda pair: (symbols.count(pair[1]), dashes.count(pair[0])))


def _colour(place: int) -> str:
    """Past the palette, mid-tones whose hues stay as far apart as they can."""
    if place < len(PALETTE):
        return PALETTE[place]
    channels = colorsys.hls_to_rgb(place * _GOLDEN_TURN % 1, 0.42 + 0.06 * (place % 3), 0.62)
    return f"#{bytes(round(255 * channel) for channel in channels).hex()}"
