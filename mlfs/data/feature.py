"""One column's type, and how its cells are written."""

from dataclasses import dataclass, field

KINDS = ("number", "truth", "date", "empty")


@dataclass(frozen=True)
class Feature:
    """A nominal feature has `categories`, and its values are positions among them.

    Any other has one of the `KINDS`; a date is held as seconds since 1970. `decimal` and
    `day_first` are None where the training rows did not show them.
    """

    name: str
    categories: tuple[str, ...] | None = None
    kind: str = field(default="number", compare=False)
    decimal: str | None = field(default=None, compare=False)
    unit: str = field(default="", compare=False)
    day_first: bool | None = field(default=None, compare=False)

    @property
    def is_nominal(self) -> bool:
        """Two categories are simply 0 and 1; only more than two need care."""
        return self.categories is not None and len(self.categories) > 2

    @property
    def is_date(self) -> bool:
        return self.kind == "date"
