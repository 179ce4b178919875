"""ARFF as Weka reads it, and what MEKA and KEEL add."""

from datetime import UTC, datetime

import numpy as np
import pytest
from made_up import contents

import mlfs

HEADER = """@relation 'songs: -C -1'
@attribute tempo numeric
@attribute key {major,'a minor',other}
@attribute happy {0,1}
"""
ROWS = [[1.5, "major"], [2, "a minor"], [None, "major"]], [[1], [0], [1]]
COUNTED = "@attribute a {0,1}\n@attribute x numeric\n@attribute b {0,1}\n@data\n" + "".join(
    f"{row % 2},{row},1\n" for row in range(10)
)
KEEL = """@relation songs
@attribute happy {0, 1}
@attribute tempo real [1.5, 2.0]
@attribute plays integer[0,9]
@attribute key {major, minor, other}
@inputs tempo, key
@outputs happy
@data
1, 1.5, 3, major
0, 2.0, 4, minor
1, <null>, 9, major
"""


@pytest.mark.parametrize(
    "body",
    [
        "@data 1.5,major,1\n2,'a minor',0\n?,major,1\n\x1a",
        "@DATA{0 1.5,2 1}\n{0 2,1 'a minor'}\n{0 ?,2 1}",
        "@data % rows follow\n1.5 major 1\n2\t'a minor'\t0\n?   major 1\n",
        "@data\n1.5, major 1\n2 'a minor',0\n?,major,1\n",
        "@data\n1.5,major,1%first\n2,'a minor',0% it's, 5\n?,major,1 %\n",
        "@data\n{0 1.5 2 1}%first\n{0 2 1 'a minor'}\n{ 0 ? , 2 1 }\n",
        "@data\n1.5 major 1 {1}\n2,a minor,0,{1.0}\n?,major,1\n",
    ],
)
def test_rows_as_weka_reads_them(body, write):
    data = mlfs.load(write("a.arff", HEADER + body))
    assert contents(data)[2:] == ROWS and not data.notes


def test_declarations_with_comments_and_spaces(write):
    header = HEADER.replace("numeric", "numeric%bpm").replace(
        "{major,'a minor',", "{ major 'a minor' "
    )
    body = "@data\n1.5,major,1\n2,'a minor',0\n?,major,1\n"
    assert contents(mlfs.load(write("a.arff", header.replace("y {", "y{") + body)))[2:] == ROWS


def test_a_percent_sign_in_an_unquoted_category_is_kept(write):
    header = HEADER.replace("major,'a minor'", "5%,10%")
    data = mlfs.load(write("a.arff", header + "@data\n1,10%,1 % a note\n2,5%,0\n"))
    assert contents(data)[2] == [[1, "10%"], [2, "5%"]]


@pytest.mark.parametrize("years_ago", [-15, 0, 30, 75])
def test_a_two_digit_year_is_within_80_years_before_and_20_after_today(years_ago, write):
    year = datetime.now().year - years_ago
    header = "@relation 'r: -C -1'\n@attribute day date 'dd.MM.yy'\n@attribute y {0,1}\n@data\n"
    data = mlfs.load(write("a.arff", header + f"05.03.{year % 100:02},0\n05.03.{year},1\n"))
    expected = datetime(year, 3, 5, tzinfo=UTC).timestamp()
    np.testing.assert_array_equal(data.train.values, [[expected]] * 2)


@pytest.mark.parametrize(
    ("java", "cell", "moment"),
    [
        ("EEE MMM dd HH:mm:ss zzz yyyy", "Tue Jan 02 03:04:05 CET 2024", "2024-01-02T02:04:05Z"),
        ("yyyyMMddHHmmss.SSS", "20240102030405.250", "2024-01-02T03:04:05.25Z"),
        ("d MMMM yyyy h:mm a Z", "2 March 2024 3:04 PM -0130", "2024-03-02T16:34:00Z"),
    ],
)
def test_dates_in_javas_notation(java, cell, moment, write):
    text = HEADER.replace("numeric", f"date '{java}'") + "@data\n" + f"'{cell}',major,1\n" * 2
    seconds = mlfs.load(write("a.arff", text)).train.column(0)[0]
    assert seconds == datetime.fromisoformat(moment).timestamp()


def test_a_date_format_with_a_field_twice(write):
    header = HEADER.replace("numeric", "date 'yyyy-mm-dd HH:mm'")
    with pytest.raises(mlfs.InputError, match=r"line 6.*yyyy-mm-dd HH:mm.* has a field twice"):
        mlfs.load(write("a.arff", header + "@data\n'2024-01-02 03:04',major,1\n"))


@pytest.mark.parametrize(
    ("relation", "label"),
    [
        ("'songs: -C 1'", "a"),
        ("'songs -C 1'", "a"),
        ("songs -C -1", "b"),
        ('"songs:-C -1 -S 4"', "b"),
        ("'songs -C 1-weka.filters.unsupervised.attribute.Remove-R2'", "a"),
    ],
)
def test_mekas_label_count(relation, label, write):
    assert mlfs.load(write("a.arff", f"@relation {relation}\n{COUNTED}")).label_names == [label]


def test_an_option_of_a_weka_filter_is_no_label_count(write):
    relation = "'songs-weka.filters.unsupervised.instance.RemoveWithValues -S 0 -C 1'"
    with pytest.raises(mlfs.InputError, match="unknown"):
        mlfs.load(write("a.arff", f"@relation {relation}\n{COUNTED}"))


@pytest.mark.parametrize("option", ["-split-number 7", "-split-percentage 70.0"])
def test_mekas_split(option, write):
    data = mlfs.load(write("a.arff", f"@relation 'r: -C 1 {option}'\n{COUNTED}"))
    assert data.train.column(0).tolist() == list(range(7))
    assert data.test.column(0).tolist() == [7, 8, 9] and option in data.notes[0]


def test_mekas_split_is_not_used_where_it_cannot_be_meant(write, tmp_path):
    text = f"@relation 'r: -C 1 -split-number 10'\n{COUNTED}"
    alone = mlfs.load(write("s-train.arff", text))
    assert alone.test is None and "not used" in alone.notes[0]
    write("s-test.arff", text.replace("number 10", "number 3"))
    assert (len(mlfs.load(tmp_path).train), len(mlfs.load(tmp_path).test)) == (10, 10)


def test_keel(write, tmp_path):
    write("songs-5-1tra.dat", KEEL)
    write("songs-5-1tst.dat", KEEL)
    data = mlfs.load(tmp_path)
    assert contents(data) == (
        (["tempo", "key"], ["happy"]),
        3,
        [[1.5, "major"], [2, "minor"], [None, "major"]] * 2,
        ROWS[1] * 2,
    )
    assert '"plays"' in data.notes[0]
    with pytest.raises(mlfs.InputError, match='"hapy" under @inputs or @outputs'):
        mlfs.load(write("b.dat", KEEL.replace("@outputs happy", "@outputs hapy")))
