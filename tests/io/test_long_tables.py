"""A long file is split in blocks, and must read as it does row by row."""

import random

import pytest

import mlfs
from mlfs.io.files import File
from mlfs.io.tables import text
from mlfs.io.tables.grid import grid_of
from mlfs.progress import watching

ODD_LINES = [
    "",
    "7,,,1",
    ",,,",
    "a,b,c,d",
    '1,"two\nlines",3,4',
    '1,2,3,"two\nlines"',
    '1, "x,y",3,4',
    ' "q",2,3,4',
    '1,5" disk,3,4',
    '"a ""b""",,é, 4 ',
    '"x"y,2,3,4',
    "1,2,3,4,,",
    "\ufeff1,2,3,4",
]
BAD_LINES = ["1,2,3", "1,2,3,4,5", '1,2,3,"open']


@pytest.fixture(autouse=True)
def short_stretches(monkeypatch):
    monkeypatch.setattr(text, "_STRETCH_CHARACTERS", 400)
    monkeypatch.setattr(text, "_CHARACTERS_PER_COLUMN", 1)


def read(content, in_blocks):
    try:
        sheet = text.read_text(File("t.csv", content), in_blocks)
        assert bool(sheet.blocks) == in_blocks
        grid = grid_of(sheet)
    except mlfs.InputError as error:
        return str(error)
    return grid.names, list(map(grid.texts, range(4))), grid.place.lines.tolist(), grid.notes


@pytest.mark.parametrize("seed", range(16))
def test_blocks_give_the_same_cells_lines_and_messages_as_rows(seed):
    rng, tail = random.Random(seed), "," * (seed % 3 == 0)
    lines = [
        f"{n},{rng.randrange(1, 999, 2) / 8},{rng.choice('uvw')},{n % 2}{tail}" for n in range(500)
    ]
    for odd in rng.sample(ODD_LINES, seed % 7) + rng.sample(BAD_LINES, seed % 4 == 0):
        lines.insert(rng.randrange(220, 500), odd)
    lines = ["My title", "a,b,c,d" + tail, *lines, *rng.choice([[], ["Total,1,2,3"] + [""] * 50])]
    content = rng.choice(["\n", "\r\n"]).join(lines).encode(rng.choice(["utf-8", "utf-16"]))
    assert read(content, in_blocks=True) == read(content, in_blocks=False)


def test_a_fault_far_down_is_placed_and_progress_only_rises(write):
    lines = ["x,y", *(f"{n / 8},{n % 2}" for n in range(2000))]
    shares = []
    with watching(shares.append):
        data = mlfs.load(write("t.csv", "\n".join(lines)), "y")
    assert data.train.values.ravel().tolist() == [n / 8 for n in range(2000)]
    assert shares == sorted(shares) and len(set(shares)) > 3 and shares[-1] == 1
    lines[1500] = "fast,1"
    with pytest.raises(mlfs.InputError, match=r'line 1501: "x" should be a number.*"fast"'):
        mlfs.load(write("t.csv", "\n".join(lines)), "y")
