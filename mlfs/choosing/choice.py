"""A choice of columns: what it found, and how it applies to new rows."""

import json
import warnings
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from mlfs.atomic import write_atomically
from mlfs.choosing.constraints import Constraints
from mlfs.data.names import find_column, find_columns
from mlfs.data.schema import Schema
from mlfs.data.suspects.warning import ColumnWarning, Kind
from mlfs.errors import InputError, listed

FILE_NAME = "choice.json"
FORMAT = "mlfs-choice"
VERSION = 1
# The key of `constraints` in the file.
CONSTRAINTS_KEY = "wishes"
# The AUC of a prediction that is the same for every row.
CHANCE = 0.5


@dataclass(frozen=True)
class KeptColumn:
    """`serves` are labels, the one it helps most first. `stand_ins` gives, for each column that
    could take its place, the share of its contribution that this would make up. `chosen` counts
    the splits that chose it, and `covered` those that chose it or a stand-in. `parts` are the
    words, tags or parts of a date that count, and `partners` the columns that it works with."""

    name: str
    serves: list[str]
    stand_ins: dict[str, float]
    chosen: int
    covered: int
    parts: list[str] = field(default_factory=list)
    partners: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class LabelScore:
    """One label's AUC. `at_chance` says that guessing could have scored as much.

    `yes` is the value that was taken as yes, for a label not written as 0 and 1.
    """

    name: str
    score: float
    score_all_features: float
    at_chance: bool
    yes: str = ""


@dataclass(frozen=True)
class Point:
    """The first k columns of a method's order, of which `column` is the last, and the ridge
    penalty at which they scored best."""

    method: str
    k: int
    column: str
    cost: float
    score: float
    penalty: float


@dataclass(frozen=True, repr=False)
class Choice:
    """What `choose` found. Scores are mean AUC over the labels: 0.5 is guessing, 1 is perfect.

    `score` and `score_all_features` come from rows that had no part in any choice, and `spread` is
    the standard deviation of `score` over the parts of those rows. `pairs` are the features that
    matter together, and `untried` gives the kind of each column that is not among the `n_features`.
    If a suspected leak was left out, `with_leaks` is the choice that may use it. If one was kept,
    `without_leaks` is the choice that may use none.
    """

    name: str
    columns: list[KeptColumn]
    score: float
    spread: float | None
    score_all_features: float
    group_column: str | None
    time_column: str | None
    has_given_test: bool
    n_splits: int
    method: str
    points: list[Point]
    n_features: int
    total_cost: float
    label_names: list[str]
    identifiers: list[str]
    schema: Schema
    constraints: Constraints
    warnings: tuple[ColumnWarning, ...]
    notes: list[str]
    labels: list[LabelScore] = field(default_factory=list)
    pairs: list[tuple[str, str]] = field(default_factory=list)
    untried: dict[str, Kind] = field(default_factory=dict)
    with_leaks: "Choice | None" = None
    without_leaks: "Choice | None" = None

    def __repr__(self) -> str:
        return f"<Choice for {self.name}: {listed(self.features) or 'none'}; AUC {self.score:.3f}>"

    @property
    def features(self) -> list[str]:
        """The kept columns, in the order of their choosing."""
        return [column.name for column in self.columns]

    @property
    def score_no_features(self) -> float:
        return CHANCE

    @property
    def stand_ins(self) -> dict[str, list[str]]:
        return {column.name: list(column.stand_ins) for column in self.columns}

    @property
    def cost(self) -> float:
        return self.constraints.cost_of(self.features)

    @property
    def curve(self) -> pd.DataFrame:
        """The scores that method and k were picked by: method, k, column, cost, score, penalty."""
        return pd.DataFrame([vars(point) for point in self.points])

    @property
    def point(self) -> Point:
        """The place on the curve that was chosen."""
        return next(p for p in self.points if (p.method, p.k) == (self.method, len(self.columns)))

    @property
    def frontier(self) -> list[Point]:
        """The points that score higher than every cheaper one."""
        found: list[Point] = []
        for point in sorted(self.points, key=lambda point: (point.cost, -point.score)):
            if not found or point.score > found[-1].score:
                found.append(point)
        return found

    def transform(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The identifier and the kept columns of `rows`, with every cell as it is."""
        kept, notes = self.cut(rows)
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return kept

    def cut(self, rows: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
        """`transform`, with what there is to say about it."""
        if not isinstance(rows, pd.DataFrame):
            raise InputError("A choice finds its columns by name, so give it a pandas DataFrame.")
        owner = rows.attrs.get("file", "The DataFrame")
        positions = find_columns(self.features, rows.columns, owner)
        keys = {name: find_column(name, rows.columns) for name in self.identifiers}
        absent = [name for name, position in keys.items() if position is None]
        notes = [f"{owner} lacks the identifier {listed(absent)}, so the result does too."]
        found = [position for position in keys.values() if position is not None]
        kept = rows.iloc[:, [*found, *positions]].copy()
        return kept, (notes if absent else []) + self._misfits(kept)

    def _misfits(self, kept: pd.DataFrame) -> list[str]:
        """Notes on cells unlike the training rows', such as new categories or words for numbers."""
        notes = []
        for name in self.features:
            own = Schema(tuple(f for f in self.schema.features if f.column == name))
            try:
                notes += own.apply(kept)[1]
            except InputError as error:
                notes.append(str(error))
        return notes

    def pipeline(self, classifier: Any = None) -> Any:
        """An unfitted scikit-learn pipeline from raw rows to labels.

        It ends in `classifier`, or else in a logistic regression for each label.
        """
        # scikit-learn is slow to import, and applying a choice does not need it.
        from mlfs.choosing.pipeline import pipeline_of

        return pipeline_of(self.schema, self.pairs, classifier, self.point.penalty)

    def to_dict(self, worded: Callable[[str], str] = str) -> dict[str, Any]:
        """Plain data, as in choice.json. `worded` rewrites the texts that name an option."""
        stored = {
            **{"format": FORMAT, "version": VERSION, "features": self.features},
            "stand_ins": self.stand_ins,
            "score_no_features": self.score_no_features,
            **asdict(self),
            "schema": self.schema.to_dict(),
            "warnings": [warning.as_data(worded) for warning in self.warnings],
            "notes": [worded(note) for note in self.notes],
            "with_leaks": self.with_leaks and self.with_leaks.to_dict(worded),
            "without_leaks": self.without_leaks and self.without_leaks.to_dict(worded),
        }
        stored[CONSTRAINTS_KEY] = stored.pop("constraints")
        return stored

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, ensure_ascii=False) + "\n"

    def save(self, path: str | PathLike[str]) -> None:
        """Write the file that `load_choice` and `mlfs apply` read."""
        write_atomically(Path(path), self.to_json().encode())
