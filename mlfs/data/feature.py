"""One feature: the column that it comes from, and how it is read from that column's cells."""

from dataclasses import dataclass, field

# What a user can say that a column is.
TYPES = ("number", "category", "date", "tags", "text", "identifier")
DATE_PARTS = ("weekday", "month", "hour")
KINDS = ("number", "truth", "tick", "date", "empty", "tag", "word", *DATE_PARTS)


@dataclass(frozen=True, slots=True)
class Feature:
    """A nominal feature has `categories`, and its values are positions among them.

    A date is held as seconds since 1970. A tag, word or tick is 1 where its column has `value`.
    `gaps` are the cells that mean a missing value, beside the usual ones. `decimal` and
    `day_first` are None where the training rows did not show them.
    """

    name: str
    categories: tuple[str, ...] | None = None
    kind: str = field(default="number", compare=False)
    decimal: str | None = field(default=None, compare=False)
    unit: str = field(default="", compare=False)
    day_first: bool | None = field(default=None, compare=False)
    column: str = field(default="", compare=False)
    value: str = field(default="", compare=False)
    separator: str = field(default="", compare=False)
    gaps: tuple[str, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        if not self.column:
            object.__setattr__(self, "column", self.name)

    @property
    def is_nominal(self) -> bool:
        """Two categories are simply 0 and 1; only more than two need care."""
        return self.categories is not None and len(self.categories) > 2

    @property
    def is_date(self) -> bool:
        return self.kind == "date"
