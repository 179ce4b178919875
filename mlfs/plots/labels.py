"""Each label's colour, which it keeps on every page."""

from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

from mlfs.data.dataset import Dataset
from mlfs.explanation.walk import Walk
from mlfs.plots.style import COST, NEUTRAL, PALETTE, coloured, named_axis

LABEL_PALETTE = tuple(colour for colour in PALETTE if colour != COST)


_label_colours: WeakKeyDictionary[Dataset, list[str]] = WeakKeyDictionary()


def label_colours(data: Dataset) -> list[str]:
    """Each label's colour. Where colours repeat, the stepper's leading labels get their own."""
    if data not in _label_colours:
        is_few = data.n_labels <= len(LABEL_PALETTE)
        order = list(range(data.n_labels)) if is_few else Walk(data).labels_by_interest
        place = {label: position for position, label in enumerate(order)}
        _label_colours[data] = [
            LABEL_PALETTE[place[label] % len(LABEL_PALETTE)] if label in place else NEUTRAL
            for label in range(data.n_labels)
        ]
    return _label_colours[data]


def label_axis(data: Dataset, labels: Sequence[int]) -> dict[str, Any]:
    """A `named_axis` of labels, each with its colour, which a bar of no length would not show."""
    named, colours = (
        named_axis([data.label_names[label] for label in labels], 20),
        label_colours(data),
    )
    keyed = zip(named["ticktext"], labels, strict=True)
    return named | {
        "ticktext": [f"{name} {coloured('■', colours[label])}" for name, label in keyed]
    }
