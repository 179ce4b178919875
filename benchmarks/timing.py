"""Timing side by side, and peak memory in a process of its own."""

import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any

Work = Callable[[], Any]
HEADER = "| Work | Ours | Theirs | Ratio | Target |\n|---|---|---|---|---|"
_ENOUGH_SECONDS = 3


def seconds(work: Work) -> float:
    """The median after a warm-up. Work of over nine seconds runs just once."""

    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    first = once()
    if first > 3 * _ENOUGH_SECONDS:
        return first
    return median(once() for _ in range(min(max(int(_ENOUGH_SECONDS / first), 1), 15)))


def print_ratio(title: str, ours: float, theirs: float, target: str) -> None:
    """One row of the benchmarks' table. The ratio is theirs to ours."""
    print(
        f"| {title} | {ours:.3g} s | {theirs:.3g} s | {theirs / ours:.3g}x | {target} |", flush=True
    )


def print_figures(title: str, figures: str, target: str) -> None:
    """A row of the same table, for work that has no rival."""
    print(f"| {title} | {figures} | | | {target} |", flush=True)


def peak_megabytes() -> float:
    if sys.platform == "linux":
        # ru_maxrss would include the parent's peak from before this process was started.
        status = Path("/proc/self/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1e3
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def _measured(
    work: Callable[..., dict[str, float]], *arguments: Any
) -> tuple[dict[str, float], float]:
    return work(*arguments), peak_megabytes()


def print_alone(title: str, work: Callable[..., dict[str, float]], *arguments: Any) -> None:
    """Run `work`, which gives its times by name, and print them with the process's peak memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        times, megabytes = pool.submit(_measured, work, *arguments).result()
    parts = ", ".join(f"{name} {value:.2f} s" for name, value in times.items())
    print(f"| {title} | {parts}; peak {megabytes:,.0f} MB | | | |", flush=True)
