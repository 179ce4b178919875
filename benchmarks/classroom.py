"""Thirty visitors open the stepper, six at a time, while two comparisons run.

The visitors speak Streamlit's protocol with no browser, so the times are the server's part.
"""

import os
import runpy
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from benchmarks.timing import print_figures, print_ratio
from mlfs.locations import cache_folder
from mlfs.ui.tabs import COOKIE
from mlfs.ui.workspace import Workspace

VISITORS, AT_A_TIME = 30, 6
serving = runpy.run_path(str(Path(__file__).parents[1] / "tests/browsing.py"))["serving"]


class Visitor:
    def __init__(self, address: str, token: str, stack: ExitStack) -> None:
        self._socket = stack.enter_context(
            connect(
                f"{address.replace('http', 'ws')}/_stcore/stream",
                additional_headers={"Cookie": f"{COOKIE}={token}"},
                max_size=None,
                max_queue=None,
                proxy=None,
            )
        )

    def draw(self, page: str, query: str = "", press: str = "") -> dict[str, list[Any]]:
        """Ask for a page, and give its elements by kind once it is whole."""
        request, elements = BackMsg(), defaultdict(list)
        request.rerun_script.page_name, request.rerun_script.query_string = page, query
        if press:
            request.rerun_script.widget_states.widgets.add(id=press, trigger_value=True)
        self._socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(self._socket.recv(300, decode=False))
            if kind := message.delta.new_element.WhichOneof("type"):
                elements[kind].append(getattr(message.delta.new_element, kind))
            if elements["exception"]:
                raise RuntimeError(elements["exception"][0].message)
            if message.HasField("script_finished") and not message.script_finished:
                return elements

    def is_busy(self, page: str, query: str = "") -> bool:
        return bool(self.draw(page, query)["progress"])


def run(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as cache, ExitStack() as stack:
        # An empty store, but the usual compiled kernels.
        os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder()))
        os.environ["MLFS_CACHE"] = cache
        address = stack.enter_context(serving(Path(cache), MLFS_DATA=str(folder)))

        def open_stepper(number: int, query: str = "data=scene") -> float:
            started, visitor = time.perf_counter(), Visitor(address, f"{number:032}", stack)
            (_player,) = visitor.draw("step", query)["bidi_component"]
            return time.perf_counter() - started

        def start_comparison(seed: int) -> Visitor:
            own = Workspace(str(seed) * 32)
            own.controls |= {"compared sets": ["scene", "emotions"], "repeats": 30, "seed": seed}
            own.note_visit()
            visitor = Visitor(address, own.token, stack)
            buttons = visitor.draw("compare")["button"]
            visitor.draw("compare", press=next(b.id for b in buttons if b.label.startswith("Run")))
            return visitor

        def until_idle(page: str, query: str = "") -> None:
            watcher = Visitor(address, "w" * 32, stack)
            while watcher.is_busy(page, query):
                time.sleep(2)

        until_idle("compare")
        until_idle("step", "data=scene&bins=5")
        first = open_stepper(100, "data=scene&bins=4")
        until_idle("step", "data=scene&bins=4")
        later = median(open_stepper(number, "data=scene&bins=4") for number in range(101, 106))
        until_idle("step", "data=teaching")
        tiny = median(open_stepper(number, "data=teaching") for number in range(106, 111))
        print_ratio("A later visitor's stepper on scene, against teaching", later, tiny, "0.5x")
        comparing = [start_comparison(seed) for seed in (1, 2)]
        with ThreadPoolExecutor(AT_A_TIME) as arrivals:
            waits = list(arrivals.map(open_stepper, range(VISITORS)))
        if not all(visitor.is_busy("compare") for visitor in comparing):
            raise RuntimeError("A comparison ended before the last visitor came.")
    slow = np.quantile(waits, 0.95)
    print_figures(
        "Thirty visitors open the stepper on scene beside two comparisons",
        f"median {median(waits):.2f} s, 95% within {slow:.2f} s. Idle: {first:.2f} s for the first "
        f"visitor ({slow / first:.1f}x) and {later:.2f} s for a later one ({slow / later:.1f}x)",
        "95% within 3x the idle wait",
    )
