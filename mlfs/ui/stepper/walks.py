"""The walks that a request stands for, and what the player is given of them."""

from dataclasses import dataclass, replace
from typing import Any

from mlfs.data.dataset import Dataset
from mlfs.errors import InputError
from mlfs.evaluation import warm_up
from mlfs.explanation.document import document_of, packed
from mlfs.explanation.margins import neighbourhood_of
from mlfs.explanation.payoff import Payoff
from mlfs.explanation.player_data import Plain
from mlfs.explanation.small_table import edited
from mlfs.explanation.walk import Walk
from mlfs.information.binning import STRATEGIES
from mlfs.selection.base import Binned
from mlfs.selection.registry import (
    greedy_methods,
    option_named,
    parse_method,
    title_of,
    write_method,
)
from mlfs.ui.jobs import give_way
from mlfs.ui.stepper.request import Request
from mlfs.ui.waiting import in_background, result_of

# A payoff that would take longer waits until the visitor asks for it.
_UNASKED_SECONDS = 20
_OTHER_SETTINGS = ("wfrfs:focus=0", "wfrfs:focus=8")


@dataclass(frozen=True, eq=False)
class Answer:
    walks: list[Walk]
    document: Plain
    packed: str


def answer_to(request: Request, data: Dataset) -> Answer:
    def make() -> Answer:
        own = edited(data, request.flip) if request.flip else data
        binning = request.bins, request.strategy
        walks = [Walk(own, request.method, *binning, dict(request.force) or None)]
        walks += [Walk(own, request.versus, *binning)] if request.versus else []
        document = document_of(walks, [] if request.also is None else [request.also])
        document["neighbourhood"] = neighbourhood_of(walks[0], document["walks"][0], request.row)
        return Answer(walks, document, packed(document))

    return result_of(("walk", data, replace(request, score=None, price=())), make, "Selecting…")


def payoffs_of(answer: Answer, request: Request) -> list[Plain | None]:
    """None for one that is still being scored. The page is drawn again when it is done."""
    found: list[Plain | None] = []
    for walk, frames in zip(answer.walks, answer.document["walks"], strict=True):
        try:
            found.append(_payoff(walk, frames, request, bool(answer.document["table"])))
        except InputError as error:
            found.append({"problem": str(error)})
    return found


def _payoff(walk: Walk, frames: Plain, request: Request, is_tiny: bool) -> Plain | None:
    payoff = Payoff(walk)
    if payoff.seconds > _UNASKED_SECONDS and not request.score:
        return {"seconds": payoff.seconds}

    def score() -> Plain:
        # Compiling in this process would stall every page. Tiny sets need no compiled code.
        give_way(until=lambda: is_tiny or warm_up.kernels_ready())
        return payoff.plain(frames, threads=2)

    found = in_background(
        ("payoff", walk), score, f"Scoring {walk.title} on test rows.", payoff.seconds
    )
    if found:
        wanted = [(step, f) for step, f in request.price if f"{step}:{f}" not in found["pairs"]]
        more = payoff.of_picks((s, f) for s, f in wanted if f not in walk.trace.selected[:s])
        found = found | {"pairs": found["pairs"] | more}
    return found


def menus_of(request: Request, walks: list[Walk]) -> dict[str, Any]:
    """What the player's toolbar offers."""
    methods = dict.fromkeys([*greedy_methods(), request.method])
    rivals = dict.fromkeys([*_OTHER_SETTINGS, *methods, *filter(None, [request.versus])])
    if not request.force and request.versus != request.method:
        del rivals[request.method]
    (name, options), bins = parse_method(request.method), option_named(Binned, "n_bins", "")
    return {
        "methods": [(method, title_of(method)) for method in methods],
        "rivals": [
            (method, title_of(method) + ", unforced" * (method == request.method))
            for method in rivals
        ],
        "withFocus": [write_method(name, options | {"focus": focus}) for focus in walks[0].dial],
        "isBinned": any(isinstance(walk.selector, Binned) for walk in walks),
        "bins": (bins.low, bins.high),
        "strategies": STRATEGIES,
        "defaults": {key: getattr(Request, key) for key in ("method", "bins", "strategy")},
    }
