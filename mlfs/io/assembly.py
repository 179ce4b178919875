"""A training table and any test table to a `Dataset`, as their `Reading` says."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from mlfs.arrays import Array, Matrix
from mlfs.data.dataset import Dataset, Rows, dense
from mlfs.data.feature import Feature
from mlfs.data.frames import canonical
from mlfs.data.numerals import Marks
from mlfs.data.reading import Reading
from mlfs.data.schema import read_columns, with_unseen
from mlfs.errors import ChoiceNeededError, InputError, listed
from mlfs.io import limits
from mlfs.io.arff.label_xml import Declarations
from mlfs.io.keys import group_numbers, moments
from mlfs.io.proposing import label_columns, propose
from mlfs.io.reading_options import ReadingOptions
from mlfs.io.table import Table, check_has, whole_column
from mlfs.progress import stage, tracked

# With more cells of tags and words than this, the whole set is held as sparse.
_MOST_DENSE_INDICATORS = 10_000_000


def assemble(
    name: str, tables: list[Table], options: ReadingOptions, declared: Declarations | None = None
) -> Dataset:
    train, test, declared = tables[0], tables[-1], declared or Declarations()
    if len(train) < 2:
        raise InputError(f"{train.file} has only one row. Selection needs two or more.")
    if len(train.names) < 2:
        raise InputError(
            f"{train.file} has only one column, {listed(train.names)}. Check that it is the table "
            "that you meant, or say what stands between its cells with `separator=`."
        )
    notes = [note for table in tables for note in table.notes]
    if test is not train and _is_unlabelled(
        test, label_columns(train, options.labels, declared), train
    ):
        tables, notes = [train], [*train.notes, f"{test.file} has no labels, so it is left out."]
    notes += train.unused(options)
    with stage(0, 0.5):
        reading = propose(tables, options, declared)
    try:
        with stage(0.5, 1):
            data = carry_out(name, tables, reading, options)
    except ChoiceNeededError as question:
        # It is about the test rows or the time, which have no say in the features' types.
        question.reading = reading
        raise
    return replace(data, notes=tuple(dict.fromkeys([*notes, *data.notes])))


def _is_unlabelled(test: Table, labels: list[str], train: Table) -> bool:
    """A competition's test file has the features, and its labels absent or all blank."""
    has_labels = any(test.named(n).as_cells().present for n in labels if n in test.positions)
    return bool(labels) and not has_labels and not test.positions.keys().isdisjoint(train.names)


def carry_out(name: str, tables: list[Table], reading: Reading, options: ReadingOptions) -> Dataset:
    train, test, notes = tables[0], tables[-1], list(reading.notes)
    identifiers, dropped = reading.with_role("identifier"), reading.with_role("dropped")
    for one, other in (train, test), (test, train):
        check_has(other, [name for name in one.names if name not in dropped], one)
    labels = [column.name for column in reading.labels]
    Y = _label_matrix(tables, reading)
    if Y.dtype.kind == "f":
        partly = [c.name for c in reading.described if c.role == "label" and c.missing] or labels
        notes.append(
            f"{np.isnan(Y).sum():,} label value(s) are unknown, in {listed(partly)}. Each label is "
            "counted on the rows where it is known."
        )
    groups = time = None
    if group_column := reading.groups:
        groups, on_gaps = group_numbers(
            whole_column(tables, group_column).with_gaps(options.missing or ())
        )
        notes += on_gaps
    if time_column := reading.time:
        time = moments(whole_column(tables, time_column), train.marks(options, labels))
    features = tuple(
        with_unseen(f, test.named(f.name))
        if test is not train and f.categories and f.kind == "number" and test.stored(f.name) != f
        else f
        for f in reading.features
    )
    n_indicators = len(Y) * sum(feature.kind in ("tag", "word") for feature in features)
    parts, first = [], 0
    for table in tables:
        at, first = slice(first, first + len(table)), first + len(table)
        is_sparse = sparse.issparse(table.values) or n_indicators > _MOST_DENSE_INDICATORS
        with stage(at.start / len(Y), at.stop / len(Y)):
            values = _values(table, features, table.marks(options, labels), is_sparse, notes)
        keys = (None if key is None else key[at] for key in (groups, time))
        parts.append(Rows(values, Y[at], features, *keys).read_only(copy=False))
    if identifiers:
        notes.append(
            f"Left out {listed(identifiers)} as an identifier, which would be picked first for no "
            "good reason. A type in `types=` makes it a feature."
        )
    aside = {
        name: _aside(tables, name, name in dropped)
        for name in [*identifiers, group_column, time_column, *dropped]
        if name and name in test.positions
    }
    return Dataset(
        name=name,
        train=parts[0],
        test=parts[1] if parts[1:] else None,
        label_names=[name for column in reading.labels for name in column.labels],
        notes=tuple(notes),
        identifiers=tuple(identifiers),
        group_column=group_column,
        time_column=time_column,
        dropped=tuple(dropped),
        aside=pd.DataFrame(aside) if aside else None,
        reading=reading,
        label_yes=reading.yes,
    )


def _label_matrix(tables: list[Table], reading: Reading) -> Array:
    if not any(column.meaning for column in reading.labels):
        names = [column.name for column in reading.labels]
        return np.vstack([table.bits(names) for table in tables])  # type: ignore[misc]
    widths = np.cumsum([0, *(len(column.labels) for column in reading.labels)])
    limits.LABEL_CELLS.check(sum(map(len, tables)) * int(widths[-1]), tables[0].file)
    is_known = all(None not in column.meaning.values() for column in reading.labels)
    Y = np.empty((sum(map(len, tables)), widths[-1]), np.int32 if is_known else float)
    for column, start, end in zip(reading.labels, widths, widths[1:], strict=False):
        Y[:, start:end] = column.read(whole_column(tables, column.name))
    return Y


def _values(
    table: Table, features: Sequence[Feature], marks: Marks, is_sparse: bool, notes: list[str]
) -> Matrix:
    def is_stored(feature: Feature) -> bool:
        stored = table.stored(feature.name)
        return stored is not None and (stored, stored.kind, ()) == (
            feature,
            feature.kind,
            feature.gaps,
        )

    stored = [at for at, feature in enumerate(features) if is_stored(feature)]
    others = sorted(set(range(len(features))) - set(stored))
    ready = table.block([features[at].name for at in stored]) if is_sparse or not others else None
    if not others:
        return ready
    to_read = [features[at] for at in others]
    blocks = tracked(read_columns(to_read, table.named, marks), len({f.column for f in to_read}))
    if is_sparse:
        parts, order = [sparse.csr_array(ready)], stored
        for positions, block, note in blocks:
            parts.append(sparse.csr_array(block))
            order += [others[at] for at in positions]
            notes += note
        return canonical(sparse.hstack(parts, format="csr")[:, np.argsort(order)])
    limits.CELLS.check(len(table) * len(features), table.file)
    values = np.empty((len(table), len(features)), order="F")
    for at in stored:
        values[:, at] = table.column(features[at].name)
    for positions, block, note in blocks:
        values[:, [others[at] for at in positions]] = dense(block)
        notes += note
    return values


def _aside(tables: list[Table], name: str, is_dropped: bool) -> Array:
    """As text. Dropped numbers stay numbers, since there may be very many."""
    if is_dropped:
        parts = [
            table.named(name).parsed(None if table.stored(name) else "point") for table in tables
        ]
        if all(part is not None for part in parts):
            return np.concatenate(parts)  # type: ignore[arg-type]
    column = whole_column(tables, name)
    return column.spread(
        ("" if w == column.null else column.meant(w) for w in column.words), object
    )
