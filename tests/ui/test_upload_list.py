"""Uploads as a list of data sets, apart from the page."""

from contextlib import suppress

import pytest
from made_up import awkward_set

from mlfs import InputError
from mlfs.io.files import File
from mlfs.io.writing import files_of, zipped
from mlfs.ui import visitor_folder
from mlfs.ui.data.upload_list import UploadList
from mlfs.ui.visitor_folder import VisitorFolder


def arff(seed, name="songs", n_test=30):
    return files_of(awkward_set(seed, n_test=n_test, name=name), "arff")


def only(files, ending):
    return {name: content for name, content in files.items() if name.endswith(ending)}


def table(n_rows):
    return ("x,happy,calm\n" + "".join(f"{i % 5},{i % 2},1\n" for i in range(n_rows))).encode()


@pytest.fixture
def uploads():
    return UploadList(VisitorFolder("token"))


def drop(uploads, files, labels=None, replace=True, **settings):
    """As the page does it, for a visitor who says yes to replacing, or does not answer."""
    news = uploads.add([File(*file) for file in files.items()], ["digits"], **settings)
    settle(uploads, labels, replace)
    return news


def settle(uploads, labels=None, replace=True):
    for name, upload in list(uploads.waiting.items()):
        upload.options = {"labels": labels} if labels else upload.options
        if upload.group.members and (replace or not uploads.would_replace(name)):
            with suppress(InputError):
                upload.source.read(**upload.options)
                uploads.accept(name)


def rows_by_name(uploads):
    return {name: data_of(uploads, name).n_rows for name in uploads.loaded}


def refusal(uploads, name):
    with pytest.raises(InputError) as found:
        uploads.waiting[name].source.read(**uploads.waiting[name].options)
    return str(found.value)


def data_of(uploads, name="songs"):
    return uploads.loaded[name].source.read(**uploads.loaded[name].options)


def test_a_corrected_file_takes_the_old_ones_place_and_keeps_its_labels(uploads):
    drop(uploads, {"songs.csv": table(10)}, ["happy", "calm"])
    drop(uploads, {"songs.csv": table(12)})
    assert list(uploads.loaded) == ["songs"] and not uploads.waiting
    assert (data_of(uploads).n_rows, data_of(uploads).label_names) == (12, ["happy", "calm"])


def test_another_set_of_the_same_name_can_be_kept_beside_the_first(uploads):
    drop(uploads, {"songs.csv": table(10)}, ["happy"])
    drop(uploads, {"songs.csv": table(12)}, replace=False)
    uploads = UploadList(VisitorFolder("token"))
    assert uploads.would_replace("songs") and data_of(uploads).n_rows == 10
    assert uploads.keep_both("songs", []) == "songs (2)"
    settle(uploads)
    found = {name: (data_of(uploads, name).n_rows, u.path) for name, u in uploads.loaded.items()}
    assert found == {"songs": (10, "songs.csv"), "songs (2)": (12, "songs (2)/songs.csv")}


@pytest.mark.parametrize("names", ["sales sales_data", "data features", "blood blood_test"])
@pytest.mark.parametrize("is_first_loaded", [True, False])
def test_names_alone_neither_replace_nor_refuse(uploads, names, is_first_loaded):
    first, second = (f"{name}.csv" for name in names.split())
    drop(uploads, {first: table(10)}, ["happy"] if is_first_loaded else None)
    drop(uploads, {second: table(12).replace(b"x,happy,calm", b"u,happy,w")}, ["happy"])
    assert sorted(rows_by_name(uploads).values()) == [10, 12] and not uploads.waiting


def test_a_like_name_with_the_same_columns_is_a_question_and_the_answer_can_be_undone(uploads):
    drop(uploads, {"sales.csv": table(10)}, ["happy"])
    drop(uploads, {"sales_data.csv": table(12)}, replace=False)
    assert uploads.would_replace("sales") and rows_by_name(uploads) == {"sales": 10}
    settle(uploads)
    uploads.undo([])
    assert rows_by_name(UploadList(VisitorFolder("token"))) == {"sales": 12, "sales (earlier)": 10}


def test_a_file_that_was_wrongly_taken_for_a_sets_labels_can_stand_alone(uploads):
    drop(uploads, {"sales.csv": table(10)}, ["happy"])
    drop(uploads, {"sales_tags.csv": table(12).replace(b"x,happy,calm", b"u,v,w")})
    assert list(uploads.waiting) == ["sales"]
    uploads.keep_both("sales", [])
    settle(uploads, ["v"])
    assert rows_by_name(uploads) == {"sales": 10, "sales_tags": 12}


def test_a_full_folder_refuses_the_upload_and_keeps_the_rest(uploads, monkeypatch):
    monkeypatch.setattr(visitor_folder, "MOST_BYTES", 2_000)
    drop(uploads, {"songs.csv": table(10)}, ["happy"])
    news = drop(uploads, {"big.csv": table(400), "small.csv": table(12)}, ["happy"])
    assert 'no room for "big.csv"' in news.problems[0]
    assert rows_by_name(UploadList(VisitorFolder("token"))) == {"songs": 10, "small": 12}


def test_a_bad_correction_waits_and_loses_nothing(uploads):
    drop(uploads, {"songs.csv": table(10)}, ["happy"])
    drop(uploads, {"songs.csv": b"x,happy\n1,0\n1\n"})
    assert "line 3" in refusal(uploads, "songs") and data_of(uploads).n_rows == 10
    drop(uploads, {"songs.csv": table(12)})
    assert data_of(uploads).n_rows == 12 and not uploads.waiting


def test_a_corrected_xml_is_used(uploads):
    files = arff(0)
    drop(uploads, files)
    first, *rest = data_of(uploads).label_names
    lines = [line for line in files["songs.xml"].splitlines() if f'"{first}"'.encode() not in line]
    drop(uploads, {"songs.xml": b"\n".join(lines)})
    assert data_of(uploads).label_names == rest


def test_one_corrected_file_of_three_makes_no_set_of_its_own(uploads):
    drop(uploads, arff(0))
    drop(uploads, only(arff(0, n_test=20), "test.arff"))
    assert list(uploads.loaded) == ["songs"] and len(data_of(uploads).test) == 20


@pytest.mark.parametrize(
    "order", [["train.arff", "test.arff", "xml"], ["xml", "test.arff", "train.arff"]]
)
def test_files_dropped_one_by_one_make_the_same_set(uploads, order):
    for ending in order:
        drop(uploads, only(arff(0), ending))
    apart = data_of(uploads)
    drop(uploads, arff(0, "together"))
    assert list(uploads.loaded) == ["songs", "together"] and not uploads.waiting
    assert (apart.checksum, apart.source) == (data_of(uploads, "together").checksum, "./songs")


def test_a_file_of_all_rows_replaces_a_split(uploads):
    drop(uploads, arff(0))
    drop(uploads, only(arff(1, n_test=0), ".arff"))
    assert data_of(uploads).test is None


def test_a_file_under_another_name_replaces_a_set_when_told_to(uploads):
    drop(uploads, {"songs.csv": table(10)}, ["happy"])
    drop(uploads, {"final v2.csv": table(12)}, replace=False, into="songs")
    assert list(uploads.loaded) == ["songs"]
    assert (data_of(uploads).n_rows, data_of(uploads).source) == (12, "final v2.csv")


def test_a_removed_set_can_be_added_again_and_the_same_files_change_nothing(uploads):
    drop(uploads, arff(0))
    uploads.remove("songs")
    assert not uploads.loaded and not list(VisitorFolder("token").folder.glob("*/*"))
    drop(uploads, arff(0))
    before = uploads.loaded["songs"]
    assert "already has" in drop(uploads, arff(0)).notes[0] and uploads.loaded["songs"] is before


def test_a_broken_zip_or_an_unknown_file_blocks_no_other(uploads):
    news = drop(uploads, {"bad.zip": b"PK no", "what.gz": b"?", "notes.txt": b"hello", **arff(0)})
    assert list(uploads.loaded) == ["songs"]
    assert [problem.split()[0] for problem in sorted(news.problems)] == ["bad.zip", "what.gz"]
    assert "notes.txt" in news.notes[0]


def test_a_zip_with_a_folder_for_each_set_gives_each(uploads):
    members = {
        f"{folder}/{name.removeprefix('songs-')}": content
        for seed, folder in enumerate(["flags", "emotions"])
        for name, content in arff(seed).items()
    }
    drop(uploads, {"both.zip": zipped(members)})
    assert sorted(uploads.loaded) == ["emotions", "flags"]
    assert data_of(uploads, "flags").checksum != data_of(uploads, "emotions").checksum


def test_two_zips_in_one_drop_do_not_replace_each_other(uploads):
    drop(uploads, {"a.zip": zipped(arff(0)), "b.zip": zipped(arff(1))})
    assert [upload.path for upload in uploads.loaded.values()] == ["a.zip", "b.zip"]


def test_the_list_comes_back_from_the_disk_for_its_owner_only(uploads):
    drop(uploads, {"sets.zip": zipped(arff(0, "digits")), "songs.csv": table(10)})
    uploads.revise(
        uploads.loaded["digits (2)"], {"drop": data_of(uploads, "digits (2)").feature_names[:1]}
    )
    again = UploadList(VisitorFolder("token"))
    assert data_of(again, "digits (2)").checksum == data_of(uploads, "digits (2)").checksum
    assert data_of(again, "digits (2)").source == "sets.zip"
    assert "`labels=`" in refusal(again, "songs")
    assert not UploadList(VisitorFolder("another")).loaded
