"""The lesson and Home's tour, which are the same for every visitor."""

from mlfs.explanation import lesson as cards
from mlfs.explanation.document import packed
from mlfs.ui.stepper.component import play
from mlfs.ui.waiting import result_of


def lesson() -> bool:
    """Gives whether the reader has just asked to go on to the stepper."""
    return play("lesson", [result_of("lesson", lambda: packed(cards.lesson()), "Preparing…")])


def tour() -> None:
    play("tour", [result_of("tour", lambda: packed(cards.tour()), "Preparing…")])
