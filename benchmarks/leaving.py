"""The server's memory before, during and after a class. On Linux, with its waits cut short."""

import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from benchmarks.classroom import AT_A_TIME, Visitor, serving
from benchmarks.timing import print_figures
from mlfs.locations import APP_FOLDER, cache_folder

SETS = "scene", "yeast", "medical", "birds", "health", "science"
_ROUND_SECONDS = 2


def run(folder: Path) -> None:
    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder()))
    os.environ.setdefault("MALLOC_ARENA_MAX", "1")  # As `mlfs app` does.
    settings = {"MLFS_DATA": str(folder), "PYTHONPATH": str(Path(__file__).parents[1])}
    with (
        tempfile.TemporaryDirectory() as cache,
        serving(Path(cache), ["benchmarks.leaving"], **settings) as address,
    ):

        def megabytes() -> float:
            status = Path("/proc", Path(cache, "pid").read_text(), "status").read_text()
            return int(status.partition("VmRSS:")[2].split()[0]) / 1e3

        def lesson(names: tuple[str, ...]) -> tuple[float, float]:
            """The memory while each visitor explores a set, and after all have left."""

            def visit(name: str) -> None:
                visitor = Visitor(address, name.ljust(32, "0"), stack)
                while visitor.is_busy("compare"):
                    time.sleep(1)
                visitor.draw("explore", f"data={name}")

            with ExitStack() as stack, ThreadPoolExecutor(AT_A_TIME) as arrivals:
                list(arrivals.map(visit, names))
                during = megabytes()
            time.sleep(6 * _ROUND_SECONDS)
            return during, megabytes()

        before, (during, after) = lesson(("digits",))[1], lesson(SETS)
    print_figures(
        f"The server's memory when {len(SETS)} visitors each explore a set, and leave",
        f"{before:,.0f} MB before, {during:,.0f} MB during, {after:,.0f} MB after",
        "",
    )


if __name__ == "__main__":
    from streamlit.web.cli import main

    from mlfs.ui import server

    server.ROUND_SECONDS = server.IDLE_SECONDS = _ROUND_SECONDS
    Path("pid").write_text(str(os.getpid()))
    main(
        ["run", str(APP_FOLDER / "app.py"), "--server.headless=true", "--server.port", sys.argv[1]]
    )
