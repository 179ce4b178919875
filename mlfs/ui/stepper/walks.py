"""The walks that a request stands for, and what the player is given of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from mlfs.data.dataset import Dataset
from mlfs.data.suspects.set_aside import without_keys
from mlfs.errors import InputError
from mlfs.evaluation import warm_up
from mlfs.explanation.document import document_of, packed
from mlfs.explanation.payoff import Payoff
from mlfs.explanation.player_data import Plain
from mlfs.explanation.small_table import edited, table_of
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
    """`key` stands for the walks, and `packed` is the player's document."""

    key: object
    walks: list[Walk]
    packed: str


def described(data: Dataset) -> Dataset:
    """The set without the columns that only name rows or groups."""
    return result_of(("without keys", data), lambda: without_keys(data), "Looking at the columns…")


def answer_to(request: Request, data: Dataset, notes: Sequence[str]) -> Answer:
    key = data, replace(request, score=None, also=None, row=None)

    def make() -> Answer:
        own = edited(data, request.flip) if request.flip else data
        binning = request.bins, request.strategy
        walks = [Walk(own, request.method, *binning, dict(request.force) or None)]
        if request.versus:
            walks.append(Walk(own, request.versus, *binning, k=walks[0].n_steps))
        also = [] if request.also is None else [request.also]
        document = document_of(walks, also, request.row, notes)
        return Answer(key, walks, packed(document | {"edits": request.flip}))

    return result_of(("walk", key, request.also, request.row, notes), make, "Selecting…")


def packed_payoff(answer: Answer, request: Request) -> str:
    """It is None while the scoring goes on, and the page is drawn again when that is done."""

    def score() -> str:
        # Compiling in this process would stall every page. Tiny sets need no compiled code.
        give_way(until=lambda: bool(table_of(payoff.first.data)) or warm_up.kernels_ready())
        return packed({"payoff": payoff.plain(threads=2)})

    instead: Plain | None = None
    try:
        payoff = result_of(("split", answer.key), lambda: Payoff(answer.walks), "Splitting…")
        if payoff.seconds > _UNASKED_SECONDS and not request.score:
            instead = {"seconds": payoff.seconds}
        elif found := in_background(
            ("payoff", answer.key), score, "Scoring on test rows.", payoff.seconds
        ):
            return found
    except InputError as error:
        instead = {"problem": str(error)}
    return packed({"payoff": instead})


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
        "isBinned": any(isinstance(walk.selector, Binned) for walk in walks)
        and not walks[0].data.train.nominal.all(),
        "bins": (bins.low, bins.high),
        "strategies": STRATEGIES,
        "defaults": {key: getattr(Request, key) for key in ("method", "bins", "strategy")},
    }
