"""The queue that jobs wait in, and the cache that keeps their results."""

import weakref
from dataclasses import replace
from threading import Event

import numpy as np
import pandas as pd
import pytest
from made_up import awkward_set

from mlfs import InputError
from mlfs.ui import jobs, turns, workspace
from mlfs.ui.memory import Cache, by_content
from mlfs.ui.server import tidy
from mlfs.ui.turns import Queue

LONG = turns.SHORT_SECONDS + 1


def holders(tickets):
    return [name for name, ticket in tickets.items() if ticket.has_turn.is_set()]


def test_a_short_job_does_not_wait_for_long_ones_and_visitors_take_turns():
    queue = Queue(short=1, long=1)
    tickets = {name: queue.join(name[0], LONG) for name in ["a1", "a2", "a3", "b1", "c1"]}
    tickets["d short"] = queue.join("d", 1)
    assert holders(tickets) == ["a1", "d short"]
    assert [queue.place(ticket) for ticket in tickets.values()] == [0, 3, 4, 1, 2, 0]
    queue.leave(tickets.pop("d short"))
    served = []
    for _ in range(5):
        queue.give_up_turn(tickets[holders(tickets)[0]])
        served += holders(tickets)
    assert served == ["b1", "c1", "a1", "b1", "c1"]


def test_one_that_steps_aside_is_passed_over_and_a_full_queue_refuses():
    queue = Queue(short=1, long=1)
    first, second = queue.join("a", 1), queue.join("a", 1)
    queue.give_up_turn(first, step_aside=True)
    assert second.has_turn.is_set() and not first.has_turn.is_set()
    for _ in range(turns.MOST_JOBS_OF_A_VISITOR - 2):
        queue.join("a", 1)
    with pytest.raises(InputError, match="too much work"):
        queue.join("a", 1)
    assert queue.place(queue.join("b", 1)) == 1


def test_a_waiting_job_says_its_place_and_a_failure_is_tried_again(monkeypatch):
    monkeypatch.setattr(jobs, "queue", Queue(short=1, long=1))
    release = Event()
    jobs.start((release, 1), release.wait, 0, ("a", "test"))
    failing = jobs.start((release, 2), lambda: 1 / 0, 0, ("b", "test"))
    assert failing.status == "Waiting, number 1 in line"
    release.set()
    assert failing.wait(60) and "ZeroDivisionError" in str(failing.problem)
    again = jobs.start((release, 2), lambda: "sound", 0, ("b", "test"))
    assert again.wait(60) and again.result == "sound"


class Result:
    def __init__(self, *arrays):
        self.parts = {"arrays": [array[1:] for array in arrays]}


def test_the_cache_keeps_to_its_size_and_counts_shared_rows_once():
    def megabyte():
        return np.zeros(125_000)

    cache, rows = Cache(3_500_000), megabyte()
    results = [Result(rows, megabyte()), Result(rows, megabyte()), Result(rows), Result(megabyte())]
    results.append(Result(*(megabyte() for _ in range(4))))
    alive = list(map(weakref.ref, results))
    for number in range(5):
        cache.touch(results[0])
        cache.keep(results[number])
    del results
    assert [ref() is not None for ref in alive] == [True, False, True, True, False]
    cache.drop_idle(0)
    assert not any(ref() for ref in alive)


def test_keys_are_equal_exactly_where_all_that_a_result_may_show_is():
    data = awkward_set(0)
    assert by_content((data, {"k": [1]})) == by_content((awkward_set(0), {"k": [1]}))
    ids = [pd.DataFrame({"id": [name] * data.n_rows}) for name in "ab"]
    others = [awkward_set(1), replace(data, name="x"), *(replace(data, aside=i) for i in ids)]
    keys = [data, *others, {"k": 1}, {"k": 1.0}]
    assert len(set(map(by_content, keys))) == len(keys)


def test_a_workspace_leaves_memory_with_its_last_tab_unless_the_disk_failed(write, monkeypatch):
    def visit(token):
        own = workspace.workspace_of(token)
        own.controls["seed"] = 7
        own.note_visit()
        return weakref.ref(own)

    saved = visit("saved")
    tidy()
    assert saved() is None and workspace.workspace_of("saved").controls == {"seed": 7}
    monkeypatch.setenv("MLFS_CACHE", str(write("a file", "") / "cache"))
    unsaved = visit("unsaved")
    tidy()
    assert unsaved() is not None
