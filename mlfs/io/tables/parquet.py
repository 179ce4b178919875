"""Parquet files, whose columns have types already."""

import pandas as pd

from mlfs.io.files import File, reporting_damage
from mlfs.io.frames import table_from
from mlfs.io.table import Table


def read_parquet(file: File, stand_in: str) -> Table:
    with file.open() as stream, reporting_damage(file.name):
        frame = pd.read_parquet(stream, engine="pyarrow")
    if list(map(str, frame.columns)) == list(map(str, range(frame.shape[1]))):
        frame = frame.add_prefix(f"{stand_in} ")
    if any(frame.index.names):
        frame = frame.reset_index(drop=bool(set(frame.index.names) & set(frame.columns)))
    return table_from(frame, file.name, stand_in)
