"""What the server does between visits, so that memory and disk come back when visitors leave."""

import gc
import threading
import time
from functools import cache

from mlfs.ui import jobs, visitor_folder, workspace

_EVERY_SECONDS = 60


@cache
def start_upkeep() -> None:
    threading.Thread(target=_go_round, name="mlfs-upkeep", daemon=True).start()


def _go_round() -> None:
    while True:
        time.sleep(_EVERY_SECONDS)
        tidy()


def tidy() -> None:
    jobs.finished.drop_idle()
    workspace.drop_unneeded()
    visitor_folder.sweep()
    # A closed tab's session is a cycle, and an idle server never collects by itself.
    gc.collect()
