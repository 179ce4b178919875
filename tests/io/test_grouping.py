"""Which files make up a set, by their names."""

import io
import shutil

import pandas as pd
import pytest

import mlfs
from mlfs.io.grouping import discover
from mlfs.io.writing import zipped

XML = b'<labels><label name="y"/></labels>'


def arff(n_rows):
    header = b"@relation r\n@attribute x numeric\n@attribute y {0,1}\n@data\n"
    return header + b"".join(b"%d,%d\n" % (row, row % 2) for row in range(n_rows))


def sizes(data):
    return len(data.train), data.test and len(data.test)


@pytest.fixture(params=["folder", "zip"])
def place(request, write, tmp_path):
    def place(files):
        if request.param == "zip":
            return write("sets.zip", zipped(files))
        for name, content in files.items():
            write(f"sets/{name}", content)
        return tmp_path / "sets"

    return place


@pytest.mark.parametrize(
    "names",
    [
        "songs-tra songs-tst",
        "songs_training songs_testing",
        "songsTrain songsTest",
        "songs.train songs.test",
        "Songs-TRAIN songs-Test",
        "train_songs test_songs",
        "songs-train1 songs-test1",
        "songs_train_set songs_test_set",
        "songs-train songs-valid",
        "train test",
        "train/songs test/songs",
    ],
)
def test_splits_under_their_usual_names(names, place):
    train, test = names.split()
    files = {f"{train}.arff": arff(5), f"{test}.arff": arff(3), "songs.xml": XML}
    assert sizes(mlfs.load(place(files))) == (5, 3)


@pytest.mark.parametrize("name", ["contest", "orchestra", "latest", "constrain", "testimony"])
def test_a_word_that_only_holds_such_a_name(name, place):
    data = mlfs.load(place({f"{name}.arff": arff(5)}), "y")
    assert (data.name, data.notes) == (name, ())


def test_validation_rows_beside_a_split_are_left_out_with_a_note(place):
    files = {"s-train.arff": arff(5), "s-val.arff": arff(4), "s-test.arff": arff(3)}
    data = mlfs.load(place(files), "y")
    assert sizes(data) == (5, 3) and "s-val.arff" in data.notes[0]


def test_a_stem_that_matches_only_a_test_file(place):
    sets = place({"songs-test.arff": arff(3), "other.arff": arff(4)})
    with pytest.raises(mlfs.InputError, match=r"only the test file songs-test\.arff"):
        mlfs.load(sets / "songs", "y")
    assert "named as test rows" in mlfs.load(sets / "songs-test", "y").notes[0]


def test_a_dense_and_a_sparse_copy_are_one_set(place):
    files = {
        f"Corel5k{role}{copy}.arff": arff(n_rows)
        for role, n_rows in [("", 8), ("-train", 5), ("-test", 3)]
        for copy in ("", "-sparse")
    }
    sets = place(files | {"Corel5k.xml": XML})
    data = mlfs.load(sets)
    assert (data.name, sizes(data)) == ("Corel5k", (5, 3)) and "another copy" in data.notes[0]
    assert sizes(mlfs.load(sets / "Corel5k-sparse")) == (8, None)


@pytest.mark.parametrize("names", ["sales sales_data", "data features", "blood blood_test"])
def test_files_whose_columns_differ_are_two_sets_whatever_their_names(names, place):
    first, second = names.split()
    sets = place({f"{first}.csv": b"x,y\n1,0\n2,1\n", f"{second}.csv": b"u,v\n1,0\n2,1\n3,1\n"})
    found = mlfs.load(sets / first, "y"), mlfs.load(sets / second, "v")
    assert [(data.name, data.n_rows) for data in found] == [(first, 2), (second, 3)]


def test_two_files_with_the_same_use_are_not_chosen_between(place):
    with pytest.raises(mlfs.InputError, match="just one"):
        mlfs.load(place({"s-train.arff": arff(5), "s-tra.arff": arff(4), "s-test.arff": arff(3)}))


def test_folders_in_a_zip_keep_same_named_files_apart(write):
    files = {
        f"all/{name}/{file}": content
        for name, n_rows in [("flags", 5), ("emotions", 7)]
        for file, content in [("train.arff", arff(n_rows)), ("test.arff", arff(3)), ("l.xml", XML)]
    }
    path = write("sets.zip", zipped(files))
    assert [sizes(mlfs.load(path / name)) for name in ("flags", "emotions")] == [(5, 3), (7, 3)]
    with pytest.raises(mlfs.InputError, match='"emotions", "flags"'):
        mlfs.load(path)


@pytest.mark.parametrize("is_also_loose", [False, True])
def test_a_zip_in_a_zip(is_also_loose, write):
    files = {"s-train.arff": arff(5), "s-test.arff": arff(3), "s.xml": XML}
    outer = {"inner.zip": zipped(files)} | (files if is_also_loose else {})
    assert sizes(mlfs.load(write("outer.zip", zipped(outer)))) == (5, 3)


def test_two_zips_in_a_zip_may_have_a_file_in_common(write):
    common = {"test.arff": arff(3), "labels.xml": XML}
    inner = {f"s{n}.zip": zipped({"train.arff": arff(n)} | common) for n in (5, 7)}
    path = write("outer.zip", zipped(inner))
    assert [sizes(mlfs.load(path / f"s{n}")) for n in (5, 7)] == [(5, 3), (7, 3)]


def test_numbered_folds_share_the_xml_of_the_whole_set(place):
    files = {f"Arts1-{role}{n}.arff": arff(n) for role in ("train", "test") for n in (2, 3)}
    assert sizes(mlfs.load(place(files | {"Arts1.xml": XML}) / "Arts1-3")) == (3, 3)


def test_libsvm_text_among_lists_of_names(place):
    files = dict.fromkeys(["train.txt", "test.txt"], b"0 1:1\n1 2:1\n")
    data = mlfs.load(place(files | {"Yf.txt": b"cat\ndog\n", "labels.csv": b"0,cat\n1,dog\n"}))
    assert sizes(data) == (2, 2) and "labels.csv" in data.notes[0]


@pytest.mark.parametrize("other", ["weights.npy", "scores.parquet", "s-val.arff", "s_tr.arff"])
def test_a_whole_set_is_read_whatever_was_made_from_it(other, write):
    write(other, arff(3))
    data = mlfs.load(write("s.arff", arff(5)).parent, "y")
    assert sizes(data) == (5, None) and other in data.notes[0]


@pytest.mark.parametrize("name", ["net_dev", "a_te", "test_scores"])
def test_a_lone_file_keeps_a_name_that_only_looks_like_a_part(name, write):
    assert mlfs.load(write(f"{name}.arff", arff(5)).with_suffix(""), "y").name == name


def test_another_kind_of_archive_is_to_be_unpacked(write, tmp_path):
    path = shutil.make_archive(tmp_path / "s", "gztar", write("s/s.arff", arff(4)).parent)
    with pytest.raises(mlfs.InputError, match="Unpack any other archive"):
        mlfs.load(path)


def test_every_set_that_is_discovered_loads(write, tmp_path):
    for name in "a/s-tra", "a/s-tst", "a/t-test", "b/train/u", "b/test/u", "c/d/v":
        write(f"{name}.arff", arff(4))
    write("c/w.zip", zipped({"w.arff": arff(6)}))
    found = {name: sizes(mlfs.load(path, "y")) for name, path in discover(tmp_path).items()}
    assert found == {"s": (4, 4), "t": (4, None), "u": (4, 4), "v": (4, None), "w": (6, None)}


@pytest.mark.parametrize(
    ("form", "n_test"),
    [
        ("libsvm", None),
        ("npz", None),
        ("mat-other-names", None),
        ("split-named-tra-tst", 8),
        ("arff-row-on-the-data-line", None),
        ("arff-values-apart-by-spaces", None),
    ],
)
def test_the_reference_forms_give_their_stated_results(form, n_test, shared, cli):
    data = mlfs.load(folder := shared / "inputs/forms" / form)
    picks = pd.read_csv(io.StringIO(cli("select", folder, "-k", 4)))
    assert (sizes(data), data.n_features) == ((30, n_test), 4)
    assert data.train.Y.sum(axis=0).tolist() == [13, 17, 14]
    assert picks["index"].tolist() == [0, 2, 1, 3]
    assert picks["score"].tolist() == pytest.approx(
        [0.54532621, 0.3784973, 0.32352994, 0.1630638], abs=1e-8
    )
