"""ARFF and KEEL files to tables, with what MEKA's and KEEL's headers say of labels and splits."""

import re
from dataclasses import replace
from itertools import chain

import numpy as np

from mlfs.data.dataset import stack_rows
from mlfs.data.raw_column import Places
from mlfs.data.reading import Layout
from mlfs.errors import InputError, listed, quoted
from mlfs.io.arff.header import Header, read_header
from mlfs.io.arff.rows import RowReader
from mlfs.io.files import File
from mlfs.io.lines import batched, lines_of
from mlfs.io.table import Table, no_rows
from mlfs.progress import stage

_LABEL_COUNT = re.compile(r"(?:-C|(?<!\w)-c)\s+(-?\d+)")
_SPLIT = re.compile(r"-split-(number|percentage)\s+(\d+(?:\.\d+)?)")


def read_arff_parts(files: list[File]) -> list[Table]:
    """The training and any test table. A lone file may say where its own test rows start."""
    if len(files) == 1:
        table, header = _read(files[0])
        return _split(table, _meka_options(header.relation))
    tables = []
    for done, file in enumerate(files):
        with stage(done / len(files), (done + 1) / len(files)):
            tables.append(read_arff(file))
    return tables


def read_arff(file: File) -> Table:
    return _read(file)[0]


def _read(file: File) -> tuple[Table, Header]:
    lines = lines_of(file)
    header = read_header(lines, file.name)
    reader, blocks, numbers = RowReader(file.name, header), [], []
    for rows in batched(reader.data_lines(chain([header.rest], lines))):
        blocks.append(reader.block(rows))
        numbers.append(np.array([number for number, _ in rows]))
    if not blocks:
        raise no_rows(file.name)
    weights = f"{file.name} gives rows weights other than 1. They are not used."
    count = _LABEL_COUNT.search(_meka_options(header.relation))
    table = Table(
        reader.columns(),
        stack_rows(blocks),
        Places(file.name, "line", np.concatenate(numbers)),
        text=frozenset(a.name for a in header.attributes if a.kind == "string"),
        label_count=int(count[1]) if count else None,
        notes=[weights] if reader.has_weights else [],
        layout=Layout(file.name, file.text_encoding),
    )
    return _with_outputs_as_labels(table, header) if header.outputs else table, header


def _meka_options(relation: str) -> str:
    """MEKA puts a colon before them. With none, options after a Weka class's name are its own."""
    _, colon, options = relation.partition(":")
    return options if colon else relation.partition("weka.")[0]


def _split(table: Table, options: str) -> list[Table]:
    if not (found := _SPLIT.search(options)):
        return [table]
    amount = float(found[2])
    n_train = int(amount if found[1] == "number" else len(table) * amount / 100 + 0.5)
    said = f"The relation name of {table.file} has {found[0]}"
    if not 1 < n_train < len(table):
        note = f"{said}, which does not split its {len(table):,} rows, so it is not used."
        return [replace(table, notes=[*table.notes, note])]
    note = f"{said}, so the rows after the first {n_train:,} are test rows."
    return [
        replace(
            table,
            values=table.values[part],
            place=replace(table.place, lines=table.place.lines[part]),
            notes=[*table.notes, note],
        )
        for part in (slice(n_train), slice(n_train, None))
    ]


def _with_outputs_as_labels(table: Table, header: Header) -> Table:
    declared, outputs = set(table.names), set(header.outputs)
    if unknown := [name for name in [*header.inputs, *header.outputs] if name not in declared]:
        raise InputError(
            f"{table.file} lists {quoted(unknown[0])} under @inputs or @outputs, but has no such "
            "attribute. Correct the name."
        )
    inputs = set(header.inputs or table.names) - outputs
    order = [j for part in (inputs, outputs) for j, name in enumerate(table.names) if name in part]
    unused = [name for name in table.names if name not in inputs and name not in outputs]
    note = f"Left out {listed(unused)}, which {table.file} lists as neither input nor output."
    return replace(
        table,
        columns=[table.columns[j] for j in order],
        values=table.values[:, order],
        label_count=-len(outputs),
        notes=[*table.notes, note] if unused else table.notes,
    )
