"""Labels, groups, time and dropped columns, from a file and from memory alike."""

import io

import pandas as pd
import pytest
import scipy.io.arff

import mlfs

TEXT = """who,day,size,leak,tags
007,2024-03-02,1.5,1,a;b
008,2024-01-05,2.5,0,b
007,2024-02-01,0.5,1,a
,2024-02-01,3.5,0,
"""
FRAME = pd.read_csv(io.StringIO(TEXT), dtype={"who": str})


@pytest.mark.parametrize("is_file", [True, False])
def test_keys_and_dropped_columns_are_no_features(is_file, write):
    source = write("s.csv", TEXT) if is_file else FRAME
    data = mlfs.load(source, "tags", groups="Who", time="day", drop=["leak"])
    assert data.feature_names == ["size"]
    assert data.train.groups.tolist() == [0, 1, 0, 2]
    assert data.train.time.tolist() == [pd.Timestamp(day).timestamp() for day in FRAME["day"]]
    assert data.aside.to_dict("list") == FRAME[["who", "day", "leak"]].fillna("").to_dict("list")
    assert data.checksum != mlfs.load(source, "tags", drop="who,day,leak").checksum


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": "whom"}, '`groups=` names "whom".*Did you mean "who"'),
        ({"groups": "who,day"}, "takes one column"),
        ({"groups": "tags"}, "among the labels"),
        ({"drop": "tags"}, "no labels left"),
        ({"time": "who"}, "line 5.*no place in time"),
        ({"drop": "who,day,size,leak"}, "no features left"),
    ],
)
def test_a_role_that_cannot_be_is_refused(options, message, write):
    with pytest.raises(mlfs.InputError, match=message):
        mlfs.load(write("s.csv", TEXT), "tags", **options)


def test_two_frames_are_a_training_and_a_test_part():
    data = mlfs.load([FRAME[:2], FRAME[2:].iloc[:, ::-1]], "tags", drop="who,day")
    assert data.test.values.tolist() == [[0.5, 1], [3.5, 0]]
    assert data.test.Y.tolist() == [[1, 0], [0, 0]]
    for test in FRAME.drop(columns="tags"), FRAME[3:]:
        unlabelled = mlfs.load([FRAME, test], "tags")
        assert unlabelled.test is None and "has no labels" in unlabelled.notes[0]


def test_lists_of_tags_are_labels_and_joined_tags_are_warned_of():
    X, tags, Y = (
        FRAME[["size", "leak"]],
        [["a", "b"], ["b"], ["a"], []],
        [[1, 1], [0, 1], [1, 0], [0, 0]],
    )
    expected = mlfs.WFRFS(2).fit(X, Y).selected_scores_.tolist()
    for y in tags, pd.Series(tags), list(map(set, tags)):
        assert mlfs.load(X, y).train.Y.tolist() == Y
        assert mlfs.WFRFS(2).fit(X, y).selected_scores_.tolist() == expected
    with pytest.warns(UserWarning, match="looks like a list of tags"):
        mlfs.WFRFS(2).fit(X, ["a;b", "b", "a", "a"])


def test_labels_in_any_two_words_load_once_yes_is_named(write):
    path = write("s.csv", "x,a,b\n1,ja,nein\n2,Nein,nein\n3,JA,nein\n")
    with pytest.raises(mlfs.errors.ChoiceNeededError) as asked:
        mlfs.load(path, -2)
    assert (asked.value.option, len(asked.value.choices)) == ("positive", 2)
    assert mlfs.load(path, -2, positive="ja").train.Y.tolist() == [[1, 0], [0, 0], [1, 0]]
    with pytest.raises(mlfs.InputError, match='No label has the value "oui"'):
        mlfs.load(path, -2, positive="oui")


def test_the_bytes_of_scipys_arff_reader_are_words():
    text = "@relation r\n@attribute c {u,v,w}\n@attribute y {0,1}\n@data\nu,0\nw,1\n?,1\nv,0\n"
    data = mlfs.load(pd.DataFrame(scipy.io.arff.loadarff(io.StringIO(text))[0]), "y")
    assert (data.features[0].categories, data.train.Y.sum()) == (("u", "v", "w"), 2)
