"""Finished cells on disk, one JSON file each. docs/evaluation.md describes the format."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from mlfs.arrays import Array
from mlfs.atomic import write_atomically
from mlfs.evaluation.curves import Curve

FORMAT = 1


@dataclass(frozen=True, eq=False)
class Cell:
    """One (data set, method, fold): its ranking and curve, or else the reason that it has none."""

    ranking: Array | None = None
    curve: Curve | None = None
    failure: str = ""


class Store:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def save(self, key: dict[str, Any], cell: Cell) -> None:
        assert cell.ranking is not None and cell.curve is not None
        result = {
            "ranking": cell.ranking.tolist(),
            "k": cell.curve.ks.tolist(),
            "metrics": {
                name: [None if np.isnan(value) else value for value in values.tolist()]
                for name, values in cell.curve.metrics.items()
            },
            "label_f1": cell.curve.label_f1.tolist(),
        }
        entry = {"format": FORMAT, "key": key, "result": result, "sha256": _digest([key, result])}
        write_atomically(self._path(key), json.dumps(entry, separators=(",", ":")).encode())

    def load(self, key: dict[str, Any]) -> Cell | None:
        """The saved cell, or None if it is absent or damaged."""
        try:
            entry = json.loads(self._path(key).read_bytes())
            result = entry["result"]
            if entry["format"] != FORMAT or entry["sha256"] != _digest([key, result]):
                return None
        except (OSError, ValueError, KeyError, TypeError):
            return None
        metrics = {name: np.array(values, float) for name, values in result["metrics"].items()}
        curve = Curve(np.array(result["k"]), metrics, np.array(result["label_f1"]))
        return Cell(np.array(result["ranking"]), curve)

    def _path(self, key: dict[str, Any]) -> Path:
        return self._folder / f"{_digest(key)[:32]}.json"


def _digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
