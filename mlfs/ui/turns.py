"""The one queue that all jobs wait in. Short jobs go first, and visitors take turns."""

import itertools
import threading
from collections import Counter
from dataclasses import dataclass, field

import joblib

from mlfs.errors import InputError

SHORT_SECONDS = 5
MOST_JOBS, MOST_JOBS_OF_A_VISITOR = 200, 20
# One core is left to the pages.
CORES_FOR_LONG_WORK = max(joblib.cpu_count() - 1, 1)


@dataclass(eq=False)
class Ticket:
    """A job's place. `seconds` is a rough estimate of its work."""

    visitor: str
    seconds: float
    has_turn: threading.Event = field(default_factory=threading.Event)
    is_aside: bool = False

    @property
    def is_long(self) -> bool:
        return self.seconds > SHORT_SECONDS


class Queue:
    """Short and long jobs have their own numbers of turns, so that neither holds up the other."""

    def __init__(
        self, short: int = 2 * joblib.cpu_count(), long: int = CORES_FOR_LONG_WORK
    ) -> None:
        self._turns = {False: short, True: long}
        self._tickets: list[Ticket] = []
        self._last_turn: dict[str, int] = {}
        self._clock = itertools.count(1)
        self._lock = threading.Lock()

    def join(self, visitor: str, seconds: float) -> Ticket:
        with self._lock:
            own = sum(ticket.visitor == visitor for ticket in self._tickets)
            if len(self._tickets) >= MOST_JOBS or own >= MOST_JOBS_OF_A_VISITOR:
                raise InputError("The server has too much work waiting. Try again in a moment.")
            self._tickets.append(ticket := Ticket(visitor, seconds))
            self._hand_out()
        return ticket

    def give_up_turn(self, ticket: Ticket, step_aside: bool = False) -> None:
        """Wait in line again. A ticket that has stepped aside is passed over."""
        with self._lock:
            ticket.has_turn.clear()
            ticket.is_aside = step_aside
            self._hand_out()

    def leave(self, ticket: Ticket) -> None:
        with self._lock:
            self._tickets.remove(ticket)
            if all(other.visitor != ticket.visitor for other in self._tickets):
                self._last_turn.pop(ticket.visitor, None)
            self._hand_out()

    def place(self, ticket: Ticket) -> int:
        """1 is next, and 0 is not in line."""
        with self._lock:
            line = self._line()
        return line.index(ticket) + 1 if ticket in line else 0

    def _line(self) -> list[Ticket]:
        waiting = [t for t in self._tickets if not (t.has_turn.is_set() or t.is_aside)]
        ahead: Counter[tuple[str, bool]] = Counter()
        order = {}
        for ticket in sorted(waiting, key=lambda ticket: ticket.seconds):
            visitor, is_long = ticket.visitor, ticket.is_long
            order[ticket] = is_long, ahead[visitor, is_long], self._last_turn.get(visitor, 0)
            ahead[visitor, is_long] += 1
        return sorted(order, key=order.__getitem__)

    def _hand_out(self) -> None:
        taken = Counter(ticket.is_long for ticket in self._tickets if ticket.has_turn.is_set())
        for ticket in self._line():
            if taken[ticket.is_long] >= self._turns[ticket.is_long]:
                return
            taken[ticket.is_long] += 1
            self._last_turn[ticket.visitor] = next(self._clock)
            ticket.has_turn.set()
