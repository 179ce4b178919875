"""The lesson and Home's tour, which are the same for every visitor."""

from functools import cache

from mlfs.explanation.document import document_of, packed
from mlfs.explanation.lesson import lesson_of, tour_of
from mlfs.explanation.payoff import Payoff
from mlfs.explanation.walk import Walk
from mlfs.io.loading import load
from mlfs.io.samples import TEACHING
from mlfs.ui.stepper.component import play


def lesson() -> bool:
    """Gives whether the reader has just asked to go on to the stepper."""
    return play("lesson", [_packed(is_lesson=True)])


def tour() -> None:
    play("tour", [_packed(is_lesson=False)])


@cache
def _packed(is_lesson: bool) -> str:
    walk = Walk(load(TEACHING))
    document = document_of([walk])
    if not is_lesson:
        return packed(document | {"cards": tour_of(walk)})
    payoff = Payoff(walk).plain(document["walks"][0])
    return packed(document | {"cards": lesson_of(walk, payoff), "payoffs": [payoff]})
