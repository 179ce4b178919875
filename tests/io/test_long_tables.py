"""A long file is cut in blocks and goes straight to numbers, and must read as a short one does."""

import csv
import io
import random

import numpy as np
import pytest

import mlfs
from mlfs.io.files import File
from mlfs.io.loading import read_cells
from mlfs.io.one_file import read_table
from mlfs.io.reading_options import ReadingOptions
from mlfs.io.tables import text
from mlfs.progress import watching

ODD_LINES = [
    "",
    "7,,,1",
    ",,,",
    "a,b,c,d",
    '1,"two\nlines",3,4',
    '1,2,3,"' + "many\nlines\n" * 20 + '"',
    '1, "x,y",3,4',
    ' "q",2,3,4',
    '1,5" disk,3,4',
    '"a ""b""",,é, 4 ',
    '"x"y,2,3,4',
    "1,2,3,4,,",
]


@pytest.fixture(autouse=True)
def short_stretches(monkeypatch):
    monkeypatch.setattr(text, "_STRETCH_CHARACTERS", 400)
    monkeypatch.setattr(text, "_CHARACTERS_PER_COLUMN", 1)


@pytest.mark.parametrize("seed", range(8))
def test_cells_and_lines_are_those_of_pythons_own_reader(seed):
    rng, tail = random.Random(seed), "," * (seed % 3 == 0)
    lines = [f"{n},{rng.randrange(999) / 8},{rng.choice('uvw')},{n % 2}{tail}" for n in range(150)]
    for odd in ODD_LINES:
        lines.insert(rng.randrange(9, 150), odd)
    whole = "\n".join(["My title", "a,b,c,d" + tail, *lines])
    reader, expected, line = csv.reader(io.StringIO(whole), skipinitialspace=True), {}, 1
    for row in reader:
        if line > 2 and any(row) and row != list("abcd"):
            expected[line] = [cell.strip() for cell in row[:4]]
        line = reader.line_num + 1
    whole += rng.choice(["", "\nTotal,9999,,75" + "\n" * 50])
    content = whole.replace("\n", rng.choice(["\n", "\r\n"])).encode(
        rng.choice(["utf-8", "utf-16"])
    )
    cells = read_cells(File("t.csv", content))
    assert dict(zip(cells.index, cells.to_numpy().tolist(), strict=True)) == expected


@pytest.mark.parametrize(("separator", "mark"), [",.", ";,"])
def test_clean_numbers_are_never_text_and_others_lose_nothing(separator, mark, write, monkeypatch):
    rows = [
        [
            n / 8 if n % 7 else "NA",
            f"00{n % 9}",
            "lost" if n > 190 else n / 4,
            n % 5,
            n % 2,
            "1" * (n % 2),
        ]
        for n in range(200)
    ]
    lines = [
        separator.join(map(str, row)).replace(".", mark)
        for row in [["x", "who", "late", "k", "y", "z"], *rows]
    ]
    path = write("t.csv", "\n\n".join(lines))
    long = mlfs.load(path, "y,z", groups="who", skip=[301])
    table = read_table(File.at(path), ReadingOptions(), may_be_numbers=lambda _: True)
    monkeypatch.undo()
    short = mlfs.load(path, "y,z", groups="who", skip=[301])
    assert long.checksum == short.checksum and long.aside.equals(short.aside)
    assert long.reading.top == short.reading.top
    assert long.reading.columns["missing"].tolist() == [29, 0, 9, 0, 0, 0]
    assert [c[:4] for c in long.reading.described] == [c[:4] for c in short.reading.described]
    assert [feature.name for feature in table.columns] == ["x", "k", "y"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("fast,1", '"x" should be a number.*"fast"'),
        ("1", "found 1"),
        ("1,2,3", "found 3"),
        ('1,"0', "a quote"),
    ],
)
def test_a_fault_far_down_is_placed_and_progress_only_rises(fault, message, write):
    lines = ["x,y", *(f"{n / 8},{n % 2}" for n in range(400))]
    shares = []
    with watching(shares.append):
        data = mlfs.load(write("t.csv", "\n".join(lines)), "y")
    np.testing.assert_array_equal(data.train.values.ravel(), np.arange(400) / 8)
    assert shares == sorted(shares) and len(set(shares)) > 3 and shares[-1] == 1
    lines[300] = fault
    with pytest.raises(mlfs.InputError, match=f"line 301: {message}"):
        mlfs.load(write("t.csv", "\n".join(lines)), "y")
