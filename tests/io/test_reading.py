"""A table is read as it was meant, or a question names the option that settles it."""

import io
import pickle
import re

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from made_up import contents

import mlfs
from mlfs.data.dataset import dense
from mlfs.data.feature import Feature
from mlfs.errors import ChoiceNeededError
from mlfs.io.loading import load_recorded

MEASURED = [f"{n / 7:.3f}" for n in range(1, 21)]


@pytest.fixture
def table(write):
    """A file whose column x repeats these cells, beside a number and a label."""

    def table(cells, repeats=3, **how):
        rows = np.arange(len(cells) * repeats)
        frame = pd.DataFrame({"x": cells * repeats, "size": rows / 4, "y": rows % 2})
        return write("t.csv", frame.to_csv(index=False, **how))

    return table


@pytest.mark.parametrize(
    ("cells", "categories"),
    [
        (["max", "mean", "sum"], ("max", "mean", "sum")),
        (["north", "south", "Total"], ("north", "south", "Total")),
        (["AA", "Aa", "aa"], ("AA", "Aa", "aa")),
        (["AaBb", "aabb", "AABB"], ("AABB", "AaBb", "aabb")),
        (["Rock", "rock ", "ROCK", "jazz"], ("jazz", "Rock")),
        (["1.2.10", "1.2.11", "2.1.10"], ("1.2.10", "1.2.11", "2.1.10")),
        (["Paris, France", "Rome, Italy"], ("Paris, France", "Rome, Italy")),
    ],
)
def test_every_row_is_data_and_different_values_stay_different(cells, categories, table):
    data = mlfs.load(table(cells), "y")
    assert (data.n_rows, data.features[0].categories) == (3 * len(cells), categories)


def test_a_word_that_recurs_among_measurements_is_a_gap(table):
    data = mlfs.load(table([*MEASURED, *["not run"] * 30]), "y")
    assert data.reading.described[0][:4] == ("x", "number", "feature", 90)
    assert '"not run" is missing' in data.notes[0]
    coded = mlfs.load(table(["-99.0", "1.5", "2"]), "y", missing=["-99"])
    np.testing.assert_array_equal(coded.train.column(0)[:3], [np.nan, 1.5, 2])


@pytest.mark.parametrize(
    ("cells", "labels", "option"),
    [
        ([*MEASURED, "<0.01"], "y", "missing"),
        (["1", "2", "3", "4", "unsure"], "y", "missing"),
        ([f"1.{a}.{b}" for a in range(1, 5) for b in range(10, 15)], "y", "types"),
        (["01/02/2024", "03/04/2024"], "y", "dates"),
        (["oui", "non"], "x,y", "positive"),
        (["1", "2"], "x,y", "positive"),
        (["yes", "no", "maybe"], "x,y", "types"),
        (["high"] * 30 + ["low"] * 30 + ["hihg"], "x,y", "types"),
    ],
)
def test_a_doubt_is_a_question_that_each_of_its_answers_settles(cells, labels, option, table):
    with pytest.raises(ChoiceNeededError, match=f'line .*"x".*`{option}=') as asked:
        mlfs.load(path := table(cells), labels)
    question = pickle.loads(pickle.dumps(asked.value))
    assert (str(question), question.column, question.option) == (str(asked.value), "x", option)
    assert all(cells[(line - 2) % len(cells)] == cell for line, cell in question.cells.items())
    question.answers.pop('"hihg" means unknown', None)  # Which word is yes would be asked next.
    sums = {mlfs.load(path, labels, **answer).checksum for answer in question.answers.values()}
    assert len(sums) == len(question.answers)


def test_the_word_for_yes_is_the_users_and_is_shown(table, cli):
    data = mlfs.load(path := table(["oui", "non", "non"]), "x,y", positive="oui")
    assert (data.train.Y[:3, 0].tolist(), data.label_yes) == ([1, 0, 0], {"x": "oui"})
    assert '"oui" is yes' in cli("info", path, "--labels", "x,y", "--positive", "oui")


@pytest.mark.parametrize(
    ("cells", "names", "rows"),
    [
        (["1", "0", "", "?"], ["x"], [[1], [0], [None], [None]]),
        (["x", "", "NA"], ["x"], [[1], [0], [None]]),
        (["1", ""], ["x"], [[1], [0]]),
        (
            ["a;b", "", "NA", "b", "a"],
            ["x=a", "x=b"],
            [[1, 1], [0, 0], [None, None], [0, 1], [1, 0]],
        ),
        (["lo", "mid", "hi"], ["x=hi", "x=lo", "x=mid"], [[0, 1, 0], [0, 0, 1], [1, 0, 0]]),
        (["a (b, c), d", "d", "a (b, c)"], ["x=a (b, c)", "x=d"], [[1, 1], [0, 1], [1, 0]]),
    ],
)
@pytest.mark.parametrize("format", ["arff", "csv"])
def test_what_a_labels_cells_mean_also_after_saving(cells, names, rows, format, table, tmp_path):
    data = mlfs.load(table(cells), "x,y")
    mlfs.save(data, tmp_path / "out", format)
    for own in data, mlfs.load(tmp_path / "out"):
        assert own.label_names == [*names, "y"]
        np.testing.assert_array_equal(own.train.Y[: len(cells), :-1], np.array(rows, float))


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["[1, 1]", "[0, 1]", "[0.0, 0.0]"], ["x 1", "x 2"]),
        (['[{"id": 7, "name": "a"}, {"name": "b"}]', "[{'name': 'b'}]", "[]"], ["a", "b"]),
        (['{"a": 1, "b": 1}', '{"a": 0, "b": true}', '{"a": 0, "b": 0}'], ["a", "b"]),
    ],
)
def test_all_of_a_rows_labels_as_a_list_or_as_records(cells, names, table):
    data = mlfs.load(table(cells), "x")
    assert (data.label_names, data.train.Y[:3].tolist()) == (names, [[1, 1], [0, 1], [0, 0]])


def test_one_tag_can_be_dropped(table):
    data = mlfs.load(table(["a;b", "c", "b"]), "x", drop="b")
    assert (data.label_names, data.train.Y[:3].tolist()) == (["a", "c"], [[1, 0], [0, 1], [0, 0]])


@pytest.mark.parametrize("cells", [["api;sso", "sso", "web;api"], ["1,2", "2", "3,1", "2,3"]])
def test_each_tag_is_a_feature(cells, table):
    data = mlfs.load(table([*cells, "", "NA"]), "y")
    tags = sorted({tag for cell in cells for tag in re.split("[;,]", cell)})
    assert [(f.name, f.column) for f in data.features[:-1]] == [(f"x={t}", "x") for t in tags]
    expected = [[tag in cell for tag in tags] for cell in [*cells, ""]] + [[np.nan] * 3]
    np.testing.assert_array_equal(data.train.values[: len(expected), :-1], expected)


def test_words_are_learnt_from_the_training_rows_alone(write, tmp_path):
    rows = "".join(f"My order{n} is {('late', 'Broken!')[n % 2]},{n % 2}\n" for n in range(20))
    write("s-train.csv", "message,y\n" + rows)
    write("s-test.csv", "message,y\nBROKEN and lost,1\nlost again,0\n")
    data = mlfs.load(tmp_path, "y")
    assert data.feature_names == [f"message={word}" for word in ("broken", "is", "late", "my")]
    assert dense(data.test.values).tolist() == [[1, 0, 0, 0], [0, 0, 0, 0]]


def test_a_date_gives_the_parts_that_vary(table):
    cells = ["2024-01-01 09:30", "2024-01-06 17:00", "9999-01-31 09:00"]
    data = mlfs.load(table(cells), "y")
    assert data.feature_names == ["x", "x (weekday)", "x (hour)", "size"]
    seconds = np.array(cells, "datetime64[s]").astype(int).tolist()
    assert [row[:3] for row in contents(data)[2][:3]] == [
        list(row) for row in zip(seconds, ["Mon", "Sat", "Sun"], [9, 17, 9], strict=True)
    ]
    assert mlfs.load(table(cells), "y", types="x=number").feature_names == ["x", "size"]


@pytest.mark.parametrize(
    ("cells", "type"),
    [
        (["2024-01-01", "2024-03-06"], "number"),
        (["a;b", "b", "a"], "category"),
        (["x", ""], "category"),
        (["1", ""], "number"),
        ([f"my order {n} is late" for n in range(20)], "identifier"),
    ],
)
def test_a_stored_study_gets_one_feature_for_a_column_if_it_had_that(cells, type, table):
    path = table(cells, repeats=1 if type == "identifier" else 3)
    stored = mlfs.load(path, "y", types={"x": type}).checksum
    assert mlfs.load(path, "y").checksum != stored
    assert load_recorded(path, {"labels": "y"}, stored).checksum == stored


@pytest.mark.parametrize("mark", ["x", "X", "1", "Yes", "✓"])
def test_a_tick_box_is_no_where_it_is_empty(mark, table, write):
    data = mlfs.load(table([mark, "", "NA"], repeats=2), "y")
    np.testing.assert_array_equal(dense(data.train.values)[:, 0], [1, 0, np.nan] * 2)
    assert data.reading.columns.set_index("name").loc["x", "missing"] == 2
    train = write("a-train.csv", table([mark, ""]).read_bytes())
    test = write("a-test.csv", "x,size,y\n1.0,1,0\n,2,1\nno,3,0\nperhaps,4,1\n")
    both = mlfs.load([train, test], "y")
    np.testing.assert_array_equal(dense(both.test.values)[:, 0], [1, 0, 0, np.nan])
    assert any('"perhaps"' in note for note in both.notes)


BODY = "".join(f"{20 + n},{n / 2},{'Bus' * (n % 2)},{'Car' * (n % 3 > 0)}\n" for n in range(9))


@pytest.mark.parametrize(
    ("top", "labels", "header", "skipped"),
    [
        ("Age,Hours,Use?,\nResponse,Response,Bus,Car\n", "Use?", (1, 2), []),
        (
            "Q1,Q2,Q4_1,Q4_2\nAge?,Hours?,Bus?,Car?\n{a},{b},{c},{d}\n",
            "Q4",
            (1,),
            [2, 3],
        ),
        ("My survey\n\nage,hours,a,b\nyears,h,,\n", "a,b", (3,), [1, 4]),
        ("age,hours,a,b\n-,-,,\n", "a,b", (1,), [2]),
    ],
)
def test_a_header_of_several_rows(top, labels, header, skipped, write):
    data = mlfs.load(write("t.csv", top + BODY), labels)
    assert data.train.values.tolist() == [[20 + n, n / 2] for n in range(9)]
    assert data.train.Y.tolist() == [[n % 2, n % 3 > 0] for n in range(9)]
    assert (data.reading.layout.header, data.reading.skipped["line"].tolist()) == (header, skipped)


@pytest.mark.parametrize(
    ("first", "is_header"),
    [("s9,0.5,b,1", False), ("s9,1,z,0", False), ("s9,0.5,b,y", True), ("id,1,kind,2", True)],
)
def test_a_first_row_that_fits_the_table_is_no_header(first, is_header, write):
    rows = "".join(f"s{n},{n / 2:g},{'abc'[n % 3]},{n % 2}\n" for n in range(9))
    assert mlfs.load(write("t.data", f"{first}\n{rows}"), -1).n_rows == 10 - is_header


@pytest.mark.parametrize(("name", "sign"), [("t.data", ","), ("t.out", " "), ("t", "\t")])
def test_a_suffix_does_not_decide_whether_a_table_is_read(name, sign, table, write):
    path = table(["1", "2"], sep=sign)
    assert mlfs.load(write(name, path.read_bytes()), "y").checksum == mlfs.load(path, "y").checksum


def test_any_part_of_the_layout_can_be_overruled(write):
    path = write("t.data", "a:b:y\n1:2:0\n3:4:1\n5:6:1\nTotal:12:1\n")
    with pytest.raises(mlfs.InputError, match=r"only one column.*`separator=`"):
        mlfs.load(path)
    assert mlfs.load(path, "y", separator=":").n_rows == 3
    data = mlfs.load(path, -1, separator=":", skip=[2], unskip=[5], drop="a")
    assert data.train.column(0).tolist() == [4, 6, 12]
    bare = mlfs.load(path, -1, separator=":", header=[], skip="1")
    assert (bare.feature_names, bare.n_rows) == (["column 1", "column 2"], 3)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", "età,città"),
        ("cp1252", "café,prix €"),
        ("cp1252", "größe,µm"),
        ("cp1252", "preço,ação"),
        ("cp1252", "x²,a ± b"),
        ("cp1251", "Возраст,Москва"),
        ("cp1253", "Ηλικία,Ομάδα"),
        ("gb18030", "年龄,团队名称"),
        ("cp932", "年齢,チーム名"),
        ("utf-16-le", "größe,Цена"),
    ],
)
def test_a_header_alone_shows_the_encoding(encoding, names, write):
    path = write("t.csv", f"{names},y\n1,2,0\n2,3,1\n".encode(encoding))
    assert mlfs.load(path, "y").feature_names == names.split(",")


def test_a_stray_byte_spoils_one_cell_and_an_encoding_can_be_named(write):
    data = mlfs.load(write("t.csv", "größe,y\nä,0\nö,1\nä,1\n".encode() + b"\xe4,0\n"), "y")
    assert data.features[0] == Feature("größe", ("ä", "ö", "\ufffd"))
    assert "`encoding=`" in data.notes[0]
    path = write("t.csv", "věk,y\n1,0\n2,1\n".encode("cp1250"))
    assert mlfs.load(path, "y", encoding="cp1250").feature_names == ["věk"]


def test_a_typed_table_is_trusted(tmp_path):
    words, codes = ["Rock", "rock", "NA", "Total"] * 2, ["1", "01", "2", "2"] * 2
    frame = pd.DataFrame({" a ": words, "b": codes, "y": [0, 1] * 4})
    frame.to_parquet(tmp_path / "t.parquet")
    for source in frame, pl.from_pandas(frame), pa.table(frame), tmp_path / "t.parquet":
        data = mlfs.load(source, "y")
        assert data.feature_names == [" a ", "b"]
        assert contents(data)[2] == frame.iloc[:, :2].to_numpy().tolist()


def test_measurements_that_pandas_left_as_text_are_parsed_with_a_note():
    days = [f"2024-01-{day:02}" for day in range(1, 22)]
    data = mlfs.load(pd.DataFrame({"x": ["?", *MEASURED], "day": days, "y": [0, 1, 1] * 7}), "y")
    assert data.reading.columns["type"].tolist() == ["number", "date", "yes/no"]
    assert len(data.notes) == 2 and data.train.column(0)[1] == 0.143


def test_rows_are_matched_by_their_index_or_refused():
    X, Y = pd.DataFrame({"u": [1, 0, 0, 0], "v": [0, 0, 0, 1]}), pd.DataFrame({"y": [0, 0, 0, 1]})
    assert mlfs.load(X, Y[::-1]).train.Y.tolist() == Y.to_numpy().tolist()
    assert mlfs.WFRFS(1).fit(X, Y[::-1]).selected_.tolist() == [1]
    for use in mlfs.load, mlfs.WFRFS(1).fit:
        with pytest.raises(mlfs.InputError, match="do not pair the rows"):
            use(X, Y.set_axis([1, 2, 3, 4]))


def test_formulas_with_no_saved_value_and_web_pages_are_named(write):
    book = openpyxl.Workbook()
    for row in ["x", "twice", "y"], [1, "=2*A2", 0], [2, "=2*A3", 1]:
        book.active.append(row)
    book.save(content := io.BytesIO())
    with pytest.raises(mlfs.InputError, match='row 2: "twice" has formulas with no saved value'):
        mlfs.load(write("t.xlsx", content.getvalue()), "y")
    with pytest.raises(mlfs.InputError, match="is a web page"):
        mlfs.load(write("t.csv", "<!DOCTYPE html>\n<html><p>Sorry, not found</p></html>"))


@pytest.mark.parametrize(
    ("folder", "labels", "shape", "picks"),
    [
        ("codes-differing-in-case", "a,b", (120, 4, 2), []),
        ("rows-named-like-totals", "a,b", (120, 4, 2), []),
        ("versions-like-dates", "a,b", (120, 4, 2), []),
        ("numbers-with-failures", "a,b", (120, 4, 2), ["age", "hours"]),
        ("windows-code-page", "a,b", (120, 3, 2), ["Возраст"]),
        ("data-suffix", "a,b", (120, 3, 2), []),
        ("question-rows-under-the-header", "Q4_1,Q4_2", (120, 3, 2), ["Q1", "Q2"]),
        ("options-in-a-second-header-row", "Which do you use?", (120, 3, 3), []),
        ("options-with-commas", "tools", (120, 3, 3), []),
        ("several-answers-in-a-feature", "a,b", (600, 11, 2), ["devices=3"]),
        ("free-text", "a,b", (600, 27, 2), ["message=broken", "message=refund"]),
        ("labels-partly-known", "a,b,c", (600, 4, 3), ["age", "hours"]),
        ("a-target-with-three-values", "a,b", (120, 3, 4), []),
    ],
)
def test_the_reference_exports(folder, labels, shape, picks, shared):
    data = mlfs.load(shared / "inputs/exports" / folder, labels)
    assert (data.n_rows, data.n_features, data.n_labels) == shape
    order = mlfs.WFRFS(2).fit(data.train.X, data.train.Y).selected_
    assert [data.feature_names[j] for j in order[: len(picks)]] == picks
