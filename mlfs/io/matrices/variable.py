"""A matrix in a file, known by its header until it is asked for."""

from collections.abc import Callable
from dataclasses import dataclass

from mlfs.arrays import Matrix


@dataclass(frozen=True)
class Variable:
    """`shape` is empty for anything that is not a matrix of numbers."""

    name: str
    shape: tuple[int, ...]
    n_stored: int
    load: Callable[[], Matrix]
