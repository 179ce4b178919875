"""Every usual form gives the same data set."""

import bz2
import csv
import gzip
import io
import re
import subprocess
import sys
import tracemalloc

import arff
import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.io
import xlwt
from conftest import ROOT
from made_up import awkward_set, contents
from scipy import sparse

import mlfs
from mlfs.data.dataset import dense
from mlfs.io.samples import samples
from mlfs.io.writing import files_of, zipped

TABLE_1 = {
    "birds": (322, 323, 260, 19),
    "emotions": (391, 202, 72, 6),
    "medical": (333, 645, 1449, 45),
    "scene": (1211, 1196, 294, 6),
    "yeast": (1500, 917, 103, 14),
    "education": (2000, 3000, 550, 33),
    "entertain": (2000, 3000, 640, 21),
    "health": (2000, 3000, 612, 32),
    "science": (2000, 3000, 743, 40),
    "social": (2000, 3000, 1047, 39),
    "computers": (2000, 3000, 681, 33),
    "genbase": (463, 199, 1185, 27),
    "society": (2000, 3000, 636, 27),
}
seeds = pytest.mark.parametrize("seed", range(2))


@pytest.mark.parametrize("name", TABLE_1)
def test_the_papers_sets_have_the_shapes_of_table_1(name, benchmark_set):
    data, (n_train, n_test, n_features, n_labels) = benchmark_set(name), TABLE_1[name]
    assert (data.train.X.shape, data.test.Y.shape) == ((n_train, n_features), (n_test, n_labels))


@pytest.mark.parametrize("name", ["flags", "bibtex", "hierarchical", "music", "birds", "medical"])
def test_real_arff_files_read_as_liac_arff_reads_them(name, shared, benchmark_set):
    data, path = benchmark_set(name), max(shared.glob(f"data/*/{name}/*.arff"))
    text = path.read_text(encoding="utf-8")
    oracle = arff.loads(
        text[: text.index("\n", min(len(text) - 1, 400_000)) if len(text) > 400_000 else None],
        encode_nominal=True,
    )
    names = [attribute.replace("\\", "") for attribute, _ in oracle["attributes"]]
    expected = pd.DataFrame(oracle["data"], columns=names, dtype=float)
    rows = data.train.take(np.arange(len(expected)))
    np.testing.assert_array_equal(dense(rows.values), expected[data.feature_names])
    np.testing.assert_array_equal(rows.Y, expected[data.label_names])
    assert data.n_features + data.n_labels == len(names)


def test_the_reference_inputs_give_their_stated_results(shared, cli):
    folders = [shared / "inputs/clean", *shared.glob("inputs/same-*")]
    assert len(folders) == 12
    for folder in folders:
        data = mlfs.load(folder)
        picks = pd.read_csv(io.StringIO(cli("select", folder, "-k", 4)))
        assert data.label_names == ["happy", "calm", "rock'n'roll"], folder
        assert data.label_counts.tolist() == [13, 17, 14], folder
        assert picks["index"].tolist() == [0, 2, 1, 3], folder
        assert picks["score"].tolist() == pytest.approx(
            [0.54532621, 0.3784973, 0.32352994, 0.1630638], abs=1e-8
        )
        assert any('"id"' in note for note in data.notes) == ("identifier" in folder.name)


@pytest.mark.parametrize(
    ("folder", "words"),
    [
        ("misspelt-label", ["clam", "calm"]),
        ("no-labels-named", ["unknown", "XML", "--labels", "picker"]),
        ("short-row", ["songs.arff", "line 15"]),
        ("word-in-number", ["line 15", "tempo", "fast"]),
        ("label-not-binary", ["key", "major", "minor"]),
        ("train-test-differ", ["vocals", "absent from songs-test.arff"]),
    ],
)
def test_the_reference_inputs_are_refused_with_their_cause(folder, words, shared, cli):
    message = cli("info", shared / f"inputs/refuse-{folder}", status=2)
    assert all(word in message for word in words)


def rows_of(text, pattern, replacement):
    head, marker, body = text.partition("@data\n")
    return head + marker + re.sub(pattern, replacement, body, flags=re.M)


ARFF_HABITS = {
    "as written": lambda text: text.encode(),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "capitals": lambda text: re.sub(r"@\w+|numeric", lambda m: m[0].upper(), text).encode(),
    "comments": lambda text: text.replace("\n", " % it's a note\n\n% more\n").encode(),
    "spaces": lambda text: rows_of(text, r",(?! really)", " ,\t").encode(),
    "trailing commas": lambda text: rows_of(text, r"(?<=\S)$", ",").encode(),
    "unit weights": lambda text: rows_of(text, r"(?<=\S)$", ", {1}").encode(),
    "double quotes": lambda text: text.replace("'c major'", '"c major"').encode(),
    "letter case": lambda text: rows_of(text, "minor", "Minor").encode(),
}


@seeds
@pytest.mark.parametrize("is_sparse", [False, True])
@pytest.mark.parametrize("habit", ARFF_HABITS)
def test_arff_however_it_was_saved(habit, is_sparse, seed, write, tmp_path):
    data = awkward_set(seed, is_sparse=is_sparse)
    for name, content in files_of(data, "arff").items():
        write(name, ARFF_HABITS[habit](content.decode()) if name.endswith("arff") else content)
    loaded = mlfs.load(tmp_path)
    assert contents(loaded) == contents(data)
    assert (loaded.name, loaded.notes, sparse.issparse(loaded.train.values)) == (
        "songs",
        (),
        is_sparse,
    )


@seeds
@pytest.mark.parametrize("format", ["arff", "csv"])
@pytest.mark.parametrize("packing", [".gz", ".bz2", ".zip"])
def test_compressed_files(packing, format, seed, write, tmp_path):
    data = awkward_set(seed)
    files = files_of(data, format)
    if packing == ".zip":
        litter = {"__MACOSX/._songs.xml": b"\0", "README.txt": b"Songs"}
        path = write("any.zip", zipped({f"../set/{name}": c for name, c in files.items()} | litter))
    else:
        for name, content in files.items():
            path = write(
                name + packing, (gzip if packing == ".gz" else bz2).compress(content)
            ).parent
    before = set(tmp_path.parent.rglob("songs*")) if seed == 0 else None
    assert contents(mlfs.load(path)) == contents(data)
    assert before is None or before == set(tmp_path.parent.rglob("songs*"))


def frame_of(data):
    _, _, cells, Y = contents(data)
    return pd.DataFrame(cells, columns=data.feature_names), pd.DataFrame(
        Y, columns=data.label_names
    )


def joined(data, no=0, yes=1):
    X, Y = frame_of(data)
    return X.join(Y.map(lambda value: yes if value else no))


def excel(table, **options):
    buffer = io.BytesIO()
    table.to_excel(buffer, index=False, **options)
    return buffer.getvalue()


TABLE_HABITS = {
    "plain.csv": lambda d: joined(d).to_csv(index=False),
    "with index.csv": lambda d: joined(d).to_csv(),
    "from R.csv": lambda d: (
        joined(d).rename(lambda i: i + 1).to_csv(index_label=False, na_rep="NA")
    ),
    "tabs.tsv": lambda d: joined(d, "no", "YES").to_csv(index=False, sep="\t").encode("utf-16"),
    "german.csv": lambda d: joined(d).to_csv(index=False, sep=";", decimal=",").encode("cp1252"),
    "quoted commas.csv": lambda d: joined(d).to_csv(index=False, decimal=","),
    "declared.csv": lambda d: "sep=|\n" + joined(d, -1, 1).to_csv(index=False, sep="|"),
    "all quoted.csv": lambda d: (
        joined(d, "False", "true").to_csv(index=False, quoting=csv.QUOTE_ALL).encode("utf-8-sig")
    ),
    "title.csv": lambda d: (
        "Songs, rated\r\n,,,\r\n"
        + joined(d).to_csv(index=False, lineterminator="\n").replace("\n", ",\r\n,,,\r\n")
    ),
    "footer.csv": lambda d: (
        joined(d).to_csv(index=False) + "Total,,,,,,,,9,9,9,9\nSaved on Monday\n"
    ),
    "plain.xlsx": lambda d: excel(joined(d, False, True)),
    "offset.xlsx": lambda d: excel(joined(d), startrow=3, startcol=2),
}


@seeds
@pytest.mark.parametrize("name", TABLE_HABITS)
def test_tables_however_they_were_saved(name, seed, write):
    data = awkward_set(seed, n_test=0)
    path = write(name, TABLE_HABITS[name](data))
    for labels in -4, data.label_names, "HAPPY, Calm & Quiet,rock’n’roll,überraschend":
        assert contents(mlfs.load(path, labels)) == contents(data)


@seeds
def test_features_and_labels_in_separate_files(seed, write, tmp_path):
    data = awkward_set(seed, n_test=0)
    X, Y = (part.rename("s{}".format).rename_axis("song") for part in frame_of(data))
    first, second = write("a/one.csv", X.to_csv()), write("a/two.csv", Y[::-1].to_csv())
    assert contents(mlfs.load(first, labels=second)) == contents(data)
    for role, rows in ("train", slice(60)), ("test", slice(60, None)):
        write(f"b/X_{role}.csv", X[rows].to_csv(index=False))
        write(f"b/y_{role}.csv", Y[rows].to_csv(index=False))
    assert contents(mlfs.load(tmp_path / "b")) == contents(awkward_set(seed))


@pytest.mark.parametrize(
    "index", [[0, 1, 2, 3], [9, 2, 5, 0], ["w", "x", "y", "z"]], ids=["counted", "mixed", "named"]
)
@pytest.mark.parametrize("title", ["", ",My songs\n"])
def test_a_series_of_tags_saved_with_its_index(index, title, write):
    X = pd.DataFrame({"tempo": [1.5, 2.5, 2.5, 4.5]}, index)
    tags = pd.Series(["rock;live", "rock", "live", "live;rock"], index, name="tags")
    if title:
        X, tags = X.rename_axis("id"), tags.rename_axis("id")
    data = mlfs.load(write("X.csv", title + X.to_csv()), write("y.csv", tags[::-1].to_csv()))
    assert (data.feature_names, data.label_names) == (["tempo"], ["live", "rock"])
    assert data.train.values.tolist() == X.to_numpy().tolist()
    assert data.train.Y.tolist() == [[1, 1], [0, 1], [1, 0], [1, 1]]


@pytest.mark.parametrize("width", [1, 2, 3])
def test_unnamed_pandas_columns_saved_with_their_index(width, write):
    X, Y = np.arange(4 * width).reshape(4, width) / 2, np.eye(4, width, dtype=int)
    features, labels = (pd.DataFrame(part, [9, 2, 5, 0]).to_csv() for part in (X, Y))
    data = mlfs.load(write("X.csv", features), write("y.csv", labels))
    assert data.train.values.tolist() == X.tolist() and data.train.Y.tolist() == Y.tolist()


@seeds
def test_frames_arrays_and_bare_numbers(seed, write, tmp_path):
    data = awkward_set(seed, n_test=0)
    X, Y = frame_of(data)
    for loaded in (
        mlfs.load(X, Y),
        mlfs.load(joined(data, "no", "Yes"), -4),
        mlfs.load(X.convert_dtypes().join(Y), Y.columns),
    ):
        assert contents(loaded) == contents(data)
    numeric = data.keep(range(7))
    write("features.csv", X.iloc[:, :7].to_csv(index=False, header=False))
    write("labels.csv", Y.to_csv(index=False, header=False))
    values = numeric.train.values
    for loaded in (
        mlfs.load(values, Y.to_numpy()),
        mlfs.load(sparse.coo_matrix(values), sparse.csr_array(Y)),
        mlfs.load(tmp_path),
    ):
        assert contents(loaded, names=False) == contents(numeric, names=False)


def save_v73(path, variables):
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, matrix in variables.items():
            if sparse.issparse(matrix):
                group, matrix = file.create_group(name), sparse.csc_array(matrix)
                group.attrs["MATLAB_sparse"] = matrix.shape[0]
                group.update(data=matrix.data, ir=matrix.indices, jc=matrix.indptr)
            else:
                file[name] = matrix.T
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")


@seeds
@pytest.mark.parametrize("save", [scipy.io.savemat, save_v73])
@pytest.mark.parametrize("layout", [np.asarray, sparse.csc_array])
@pytest.mark.parametrize(
    ("names", "code"),
    [
        (("train_data", "train_target", "test_data", "test_target"), lambda Y: 2 * Y.T - 1),
        (("X_train", "Y_train", "X_test", "Y_test"), lambda Y: Y),
        (("data", "target"), lambda Y: Y.T),
        (("X", "Y"), lambda Y: 2 * Y - 1),
    ],
)
def test_matlab_files(names, code, layout, save, seed, tmp_path):
    data = awkward_set(seed, n_test=30 * (len(names) == 4)).keep(range(7))
    matrices = [m for part in (data.train, data.test) if part for m in (part.values, code(part.Y))]
    save(tmp_path / "songs.mat", dict(zip(names, map(layout, matrices), strict=True)))
    assert contents(mlfs.load(tmp_path), names=False) == contents(data, names=False)


@pytest.mark.parametrize(
    "cells",
    [("rock;live", "Jazz", "", "live; ROCK"), ('"rock, live"', "Jazz", "", "\"['live', 'rock']\"")],
)
def test_a_column_of_tags(cells, write):
    data = mlfs.load(
        write("songs.csv", "tempo,tags\n" + "".join(f"{i},{c}\n" for i, c in enumerate(cells))),
        "tags",
    )
    assert data.label_names == ["Jazz", "live", "rock"]
    assert data.train.Y.tolist() == [[0, 1, 1], [1, 0, 0], [0, 0, 0], [0, 1, 1]]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234,5", "2.000", "−3"], [1234.5, 2000, -3]),
        (["1,234.5", "2,000", "(3)"], [1234.5, 2000, -3]),
        (["$5", "1 000 €", "n/a"], [5, 1000, np.nan]),
        (["50%", "2,5 %", "?"], [0.5, 0.025, np.nan]),
        (["Yes", "no", ""], [1, 0, np.nan]),
        (["1970-01-02", "1970/01/14", "1 Feb 1970"], [86400, 13 * 86400, 31 * 86400]),
        (["02/01/1970", "14/01/1970", ""], [86400, 13 * 86400, np.nan]),
        (["1/2/1970", "1/14/1970", "2/1/1970"], [86400, 13 * 86400, 31 * 86400]),
    ],
)
def test_numbers_and_dates_as_people_type_them(cells, values, write):
    path = write("songs.csv", "x;label\n" + "".join(f"{cell};1\n" for cell in cells))
    np.testing.assert_allclose(mlfs.load(path, -1).train.column(0), values)


@pytest.mark.parametrize("name", ["戈惯彩缉", "Лодо", "café", "größe µm"])
def test_names_in_any_script_survive(name, write):
    assert mlfs.load(write("a.csv", f"{name},y\n1,0\n2,1\n"), -1).feature_names == [name]


def test_arff_dates_strings_and_weights(write):
    header = "@relation 'r: -C 1'\n@attribute y {no,yes}\n@attribute day date 'dd.MM.yyyy'\n"
    header += "@attribute moment date\n@attribute note string\n@data\n"
    data = mlfs.load(
        write("r.arff", header + "yes,02.01.1970,1970-01-01T00:01:00,'a, 5%',{2}\nno,?,?,b\n")
    )
    np.testing.assert_array_equal(data.train.values, [[86400, 60], [np.nan, np.nan]])
    assert data.train.Y.tolist() == [[1], [0]]
    assert "not used" in data.notes[0] and data.identifiers == ("note",)


def test_an_omitted_sparse_entry_is_the_first_category_and_xml_beats_the_relation(write):
    write("r.xml", '<labels><label name="a"><label name="b"/></label></labels>')
    text = (
        "@relation 'r: -C 1'\n@attribute x numeric\n@attribute a {1,0}\n@attribute "
        "b {0,1}\n@data\n{}\n{0 4, 1 0, 2 1}\n"
    )
    data = mlfs.load(write("r.arff", text))
    assert (data.train.Y.tolist(), data.train.column(0).tolist()) == ([[1, 0], [0, 1]], [0, 4])


def test_a_test_file_may_order_its_columns_and_categories_otherwise(write, tmp_path):
    write("s-train.csv", "key,y\nb,0\nc,1\ndorian,1\nb,1\n")
    write("s-test.csv", "y,key\n1,Dorian\n0,B\n")
    assert contents(mlfs.load(tmp_path, "y"))[2] == [
        [key] for key in ["b", "c", "dorian", "b", "dorian", "B"]
    ]


def test_sparse_data_stays_sparse_from_file_to_picks(write):
    X = sparse.random_array((3000, 20_000), density=0.002, format="csr", rng=0)
    header = "@relation 'text: -C -1'\n" + "".join(
        f"@attribute w{j} numeric\n" for j in range(20_001)
    )
    lines = [
        "{" + ",".join(f"{j} 0.5" for j in row) + ",20000 1" * (i % 2) + "}"
        for i, row in enumerate(np.split(X.indices, X.indptr[1:-1]))
    ]
    path = write("text.arff", header + "@data\n" + "\n".join(lines))
    load, selector = mlfs.load, mlfs.WFRFS(10)
    selector.fit(X, np.eye(3000, 2))  # Importing and compiling take memory too.
    tracemalloc.start()
    data = load(path)
    selector.fit(data.train.X, data.train.Y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert data.train.X.nnz == X.nnz
    assert peak < 3000 * 20_000, "under one byte per cell"


def test_the_samples_are_what_their_script_writes(tmp_path):
    subprocess.run([sys.executable, ROOT / "sample_data/generate.py", tmp_path], check=True)
    assert {path.name for path in tmp_path.iterdir()} == set(samples())
    assert all(
        mlfs.load(tmp_path / name).checksum == mlfs.load(name).checksum for name in samples()
    )


@pytest.mark.parametrize(
    ("train", "test"),
    [("yes no maybe no", "yes no"), ("a b c a", "b a"), ("M F X F", "F F")],
)
def test_a_word_means_the_same_in_the_training_and_the_test_file(train, test, write, tmp_path):
    for role, words in ("train", train), ("test", test):
        write(f"s-{role}.csv", "c,y\n" + "".join(f"{word},1\n" for word in words.split()))
    data = mlfs.load(tmp_path, "y")
    assert [row[0] for row in contents(data)[2]] == f"{train} {test}".split()
    assert len(data.features[0].categories) == 3


@pytest.mark.parametrize(
    "cells",
    [
        ["{rock,live}", "{}", "{rock}", "{live}"],
        ["('rock', 'live')", "()", "('rock',)", "('live',)"],
        ["['rock' 'live']", "[]", "['rock']", '["live"]'],
        ["rock live", "", "rock", "live"],
    ],
)
def test_tags_as_programs_write_them(cells, write):
    data = mlfs.load(
        write("a.csv", pd.DataFrame({"x": 0.5, "tags": cells}).to_csv(index=False)), "tags"
    )
    assert (data.label_names, data.train.Y.tolist()) == (
        ["live", "rock"],
        [[1, 1], [0, 0], [0, 1], [1, 0]],
    )


def test_a_comma_elsewhere_never_makes_a_fraction_a_thousand(write):
    table = pd.DataFrame({"a": [1.234, 2.345], "b": ["1,5", "2"], "y": 1})
    for decimal in None, "comma":
        assert mlfs.load(
            write("a.xlsx", excel(table)), -1, decimal=decimal
        ).train.values.tolist() == [[1.234, 1.5], [2.345, 2]]
    tagged = mlfs.load(write("b.csv", 'a,tags\n1.512,"1,3,4"\n2.125,"2,4"\n'), "tags")
    assert (tagged.train.column(0).tolist(), tagged.n_labels) == ([1.512, 2.125], 4)
    with pytest.raises(mlfs.InputError, match="`decimal="):
        mlfs.load(write("c.csv", table.to_csv(index=False)), -1)


def test_what_pandas_and_r_write_by_default(write, tmp_path):
    data = awkward_set(0, n_test=0)
    X, Y = frame_of(data)
    shuffled = joined(data).set_axis(np.random.default_rng(0).permutation(90))
    from_r = (
        joined(data)
        .rename(lambda i: str(i + 1))
        .to_csv(sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC)
    )
    for loaded in (
        mlfs.load(write("a.csv", shuffled.to_csv()), -4),
        mlfs.load(write("b.txt", from_r), -4),
        mlfs.load(X, Y[::-1]),
        mlfs.load(X.join(Y), Y),
        mlfs.load(
            pd.read_csv(write("c.csv", joined(data).to_csv(index=False, na_rep="?"))),
            -4,
            missing="?",
        ),
    ):
        assert contents(loaded) == contents(data)
    X, Y = (part.set_axis(range(part.shape[1]), axis=1) for part in (X, Y))
    write("d/X.csv", X.to_csv(index=False))
    write("d/y.csv", Y.to_csv(index=False))
    for loaded in mlfs.load(X, Y), mlfs.load(tmp_path / "d"):
        assert contents(loaded, names=False) == contents(data, names=False)


def test_a_first_row_with_a_gap_is_no_header(write):
    assert mlfs.load(write("a.csv", "5.1,?,1,0\n4.9,3,0,0\n4.2,NA,0,1\n"), -2).n_rows == 3


def test_a_scale_with_a_recurring_word_is_nominal(write):
    data = mlfs.load(write("a.csv", "rooms,y\n" + "1,0\n2,1\n3,0\n" * 5 + "4+,1\n" * 2), -1)
    assert data.features[0].categories == ("1", "2", "3", "4+") and "as categories" in data.notes[0]


@pytest.mark.parametrize(
    "labels",
    [
        "tags\nrock;live\nrock\nlive\nlive;rock\n",
        "id,tags\n7,rock;live\n8,rock\n9,live\n3,live;rock\n",
    ],
)
def test_tags_in_a_file_of_their_own(labels, write):
    data = mlfs.load(write("x.csv", "a\n1\n5\n2\n2\n"), write("y.csv", labels))
    in_memory = mlfs.load(
        [[1], [5], [2], [2]], [["rock", "live"], ["rock"], ["live"], ["live", "rock"]]
    )
    assert data.train.Y.tolist() == in_memory.train.Y.tolist() == [[1, 1], [0, 1], [1, 0], [1, 1]]


def test_splits_by_folder_and_by_variable(write, tmp_path):
    data = awkward_set(0).keep(range(7))
    files = files_of(data, "csv")
    path = write(
        "a.zip",
        zipped({f"{role}/data.csv": files[f"songs-{role}.csv"] for role in ("train", "test")}),
    )
    scipy.io.savemat(write("b/X.mat", ""), {"X": data.train.values, "Xt": data.test.values})
    scipy.io.savemat(write("b/Y.mat", ""), {"Y": data.train.Y, "Yt": data.test.Y})
    for loaded in mlfs.load(path, -4), mlfs.load(tmp_path / "b"):
        assert contents(loaded, names=False) == contents(data, names=False)


def test_an_old_excel_file(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Songs")
    for row, cells in enumerate(
        [["My songs"], [], ["tempo", "key", "y"], [1.234, "NA", True], [2, "c", 0]]
    ):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(tmp_path / "a.xls")
    assert contents(mlfs.load(tmp_path, -1))[2:] == ([[1.234, None], [2, 0]], [[1], [0]])


def test_a_column_of_very_many_categories_is_left_out():
    frame = pd.DataFrame({"artist": [f"a{i % 1001}" for i in range(3000)], "x": 0.5, "y": 1})
    assert mlfs.load(frame, -1).feature_names == ["x"]
