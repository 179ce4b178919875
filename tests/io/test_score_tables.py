import json

import numpy as np
import pandas as pd
import pytest

import mlfs
from mlfs.errors import ChoiceNeededError
from mlfs.io.files import File
from mlfs.io.scores.tidying import read_scores

TABLE = pd.DataFrame(
    {"A": [0.61, 0.42, 0.93, 0.35], "B": [0.64, 0.37, 0.9, 0.31], "C": [0.55, 0.45, 0.84, 0.3]},
    index=pd.Index(["oak", "elm", "ash", "yew"], name="Data set"),
)
OTHER = [0.7, 0.5, 0.95, 0.28]


def result_of(table, **options):
    return mlfs.significance(table, higher_is_better=True, **options)


@pytest.mark.parametrize(
    "text",
    [
        "dataset,A,B\nx,0.5,0.25\ny,0.125,0.75\n",
        "Table 2\n\n;A;B\nx;0,5;0,25\ny;0,125;0,75\nAvg. rank;1,5;1,5\n",
        "Data set,A,B,Remarks\nx,0.5 ± 0.1,0.25+/-0.2,fine\ny,0.125 (0.01),75%,\n",
        "Method,x,y\nA,0.5,0.125\nB,0.25,0.75\n",
        "Dataset\tAlgorithm\tAccuracy\nx\tA\t.5\nx\tB\t.25\ny\ta\t.125\nY\tB\t.75\n",
        "dataset,method,fold,score\nx,A,1,.4\nx,A,2,.6\nx,B,1,.25\nx,B,2,.25\ny,A,1,.125\ny,B,1,.75\n",
    ],
)
def test_a_users_table_wide_or_long(text, write):
    assert result_of(write("scores.csv", text)).scores.to_dict() == {
        "A": {"x": 0.5, "y": 0.125},
        "B": {"x": 0.25, "y": 0.75},
    }


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        ("dataset,A,B\nx,1,2\ny,2,1\n", [], "--lower-is-better"),
        ("dataset,A,B\nx,1,2\ny,2,high\n", ["--metric", "coverage"], "line 3"),
        ("dataset,A,B\nx,1,2\nx,2,1\n", ["--metric", "coverage"], "more than once"),
        ("dataset,method,metric,mean\nx,A,coverage,1\n", ["--metric", "covrage"], "Did you mean"),
        (
            "dataset,A,B\nx,1,2\ny,2,1\n",
            ["--metric", "coverage", "--alpha", "5"],
            "between 0 and 1",
        ),
    ],
)
def test_bad_tables_are_refused(text, words, message, write, cli):
    assert message in cli("significance", write("scores.csv", text), *words, status=2)


def test_only_methods_and_data_sets_are_ranked(write):
    table = TABLE.rename_axis(index="dataset", columns="method")
    padded = table.assign(Average=1.0, A_std=0.1)
    padded.loc["Median"] = padded.loc["Avg. rank"] = 2.0
    files = [
        padded.reset_index().to_csv(),
        padded.to_csv(index_label=""),
        table.T.assign(Average=1).to_csv(),
    ]
    long = table.stack().rename("score")
    frames = [
        padded,
        table.T,
        long,
        long.reset_index().assign(classifier="svm"),
        table.to_dict(),
    ]
    for source in [*(write(f"{i}.csv", text) for i, text in enumerate(files)), *frames]:
        assert result_of(source).scores.to_numpy() == pytest.approx(table.to_numpy())


@pytest.mark.parametrize(
    "name",
    [
        "a-column-describes-the-data",
        "a-method-named-ranking",
        "marks-after-numbers",
        "methods-in-rows",
        "repeated-runs",
    ],
)
def test_the_shared_tables(name, shared):
    result = result_of(shared / f"inputs/scores/{name}.csv")
    assert result.scores.shape == (6, 3)
    assert result.average_ranks.round(2).tolist() == [1.67, 1.83, 2.5]
    assert any('"Size"' in note for note in result.notes) == name.startswith("a-column")
    assert any("averaged" in note for note in result.notes) == name.startswith("repeated")


@pytest.mark.parametrize(
    "name", ["Mean", "Median", "RF-SD", "Ranking", "Score", "Model", "N", "Split"]
)
def test_a_method_is_not_judged_by_its_name(name, write):
    table = TABLE.assign(**{name: OTHER})
    turned = table.T.to_csv(index_label="Method")
    for source in table, write("a.csv", table.to_csv()), write("b.csv", turned):
        result = result_of(source)
        assert result.average_ranks.index[0] == name and f'"{name}"' in result.reading
        assert not any("Left out" in note for note in result.notes)


@pytest.mark.parametrize(
    ("name", "values", "why"),
    [
        ("Mean", TABLE.mean(axis=1).round(2), "sums up"),
        ("Median", TABLE.median(axis=1), "sums up"),
        ("Best", TABLE.max(axis=1), "sums up"),
        ("A SD", [0.01, 0.02, 0.01, 0.03], "a spread"),
        ("Rank", [2, 3, 1, 4], "ranks"),
        ("#Labels", [6, 1, 2, 14], "describes the data"),
        ("Zeilen", [150, 2000, 31, 640], "describes the data"),
        ("Cardinality", [1.8, 1.1, 3.4, 2.2], "describes the data"),
        ("Average", OTHER, "sums up"),
    ],
)
def test_what_is_no_method_is_left_out_aloud_and_can_be_asked_back(name, values, why, write, cli):
    table = TABLE.assign(**{name: values})
    for text in table.to_csv(), table.T.to_csv(index_label="Method / Set"):
        file = write("scores.csv", text)
        result = result_of(file)
        assert list(result.scores) == ["A", "B", "C"]
        assert f'"{name}"' in result.notes[0] and why in result.notes[0]
        words = "--higher-is-better", "--json", "--methods", f"A, {name}"
        assert set(json.loads(cli("significance", file, *words))["average_ranks"]) == {"A", name}


def test_a_method_that_mostly_failed_is_named_and_can_be_ranked_where_it_finished(write):
    table = pd.concat([TABLE, TABLE[:1].rename({"oak": "fir"})])
    file = write("s.csv", table.assign(Big=["0.99", "OOM", "DNF", "0.98", "> 24h"]).to_csv())
    notes = " ".join(result_of(file).notes)
    assert '"OOM"' in notes and 'Left out for missing scores: "Big"' in notes
    result = result_of(file, methods=["A", "Big"])
    assert list(result.scores.index) == ["oak", "yew"] and result.average_ranks["Big"] == 1


@pytest.mark.parametrize(
    "mark", ["{}•", "{} ◦", "{}*", "**{}**", r"\textbf{{{}}}", "{} (2)", "{}±0.01 †", "{} v", "{}+"]
)
def test_marks_do_not_change_a_score(mark, write):
    text = TABLE.assign(B=TABLE["B"].map(mark.format)).to_csv() + "W/T/L,-,3/0/1,3/0/1\n"
    assert result_of(write("s.csv", text)).scores.to_numpy() == pytest.approx(TABLE.to_numpy())


def test_the_user_says_where_the_methods_are(write):
    file = write("s.csv", TABLE.T.to_csv(index_label="Name"))
    assert '"oak", "elm", "ash", "yew" in the header' in result_of(file).reading
    for where in "rows", "name":
        assert list(result_of(file, methods_in=where).scores) == ["A", "B", "C"]
    assert list(result_of(file, datasets_in="columns").scores) == ["A", "B", "C"]
    with pytest.raises(ChoiceNeededError, match="need a column"):
        result_of(TABLE.T.reset_index(drop=True), datasets_in="columns")
    misnamed = write("t.csv", TABLE.to_csv(index_label="Model"))
    assert list(result_of(misnamed, methods_in="columns").scores) == ["A", "B", "C"]
    with pytest.raises(mlfs.InputError, match="one of the headings"):
        result_of(file, methods_in="sideways")


@pytest.mark.parametrize(
    "headings", [("Datasets", "Approach", "Trial", "AUC"), ("Task", "Framework", "Lauf", "Güte")]
)
def test_repeats_under_any_heading_are_averaged_aloud(headings, write):
    rows = [
        (dataset, method, run, score + (run - 1) / 100)
        for (dataset, method), score in TABLE.stack().items()
        for run in range(3)
    ]
    result = result_of(write("s.csv", pd.DataFrame(rows, columns=headings).to_csv(index=False)))
    assert np.allclose(result.scores, TABLE) and result.metric == headings[3]
    assert f'3 scores that differ in "{headings[2]}"' in result.notes[0]


LOG = pd.DataFrame(
    [
        (dataset, method, run, 1000 * place + run, 1 - score, score + (run - 1) / 100)
        for place, ((dataset, method), score) in enumerate(TABLE.stack().items())
        for run in range(3)
    ],
    columns=["dataset", "method", "fold", "seed", "result", "acc"],
)


def means_of(source, **said):
    rows = read_scores(source, **said).rows
    assert rows["metric"].nunique() == 1
    means = rows.pivot_table("value", "dataset", "method")
    return means.loc[rows["dataset"].unique(), rows["method"].unique()]


def test_a_metric_that_names_a_column_is_that_column():
    seeded = LOG.drop(columns="fold").assign(seed=LOG["seed"].map("{:,}".format))
    for log in LOG, LOG.assign(metric="auc"), LOG.drop(columns="fold"), seeded:
        assert np.allclose(means_of(log, metric="ACC"), TABLE)
    assert set(read_scores(LOG).rows["metric"]) == {"result", "acc"}


@pytest.mark.parametrize(
    ("table", "answers"),
    [
        (LOG.rename(columns={"method": "Verfahren"}), {"methods_in": "Verfahren"}),
        (LOG.rename(columns={"dataset": "Daten"}), {"datasets_in": "Daten"}),
        (
            LOG.rename(columns={"dataset": "Daten", "method": "Verfahren"}),
            {"datasets_in": "Daten", "methods_in": "Verfahren"},
        ),
        (
            LOG.assign(method=LOG["method"].map(ord)).rename(columns={"method": "variant"}),
            {"methods_in": "variant"},
        ),
        (TABLE.reset_index(drop=True).reset_index(names="fold"), {"datasets_in": "fold"}),
        (TABLE.reset_index(drop=True).reset_index(names="Nr"), {"datasets_in": "Nr"}),
        (TABLE.reset_index(names="fold"), {"datasets_in": "fold"}),
        (TABLE.set_axis(["0", "1", "2"], axis=1).reset_index(), {"methods_in": "columns"}),
        (TABLE.set_axis(["duration", "F1", "C"], axis=1).reset_index(), {"methods_in": "columns"}),
    ],
)
def test_what_is_neither_said_nor_plain_is_asked(table, answers, write):
    file, said = File.at(write("log.csv", table.to_csv(index=False))), {"metric": "acc"}
    for option, answer in answers.items():
        with pytest.raises(ChoiceNeededError, match=f"`{option}=`") as asked:
            read_scores(file, **said)
        assert asked.value.option == option and answer in asked.value.choices
        said[option] = answer
    assert np.allclose(means_of(file, **said), TABLE)


@pytest.mark.parametrize("is_long", [False, True])
def test_a_file_for_each_method(is_long, write, tmp_path):
    for method, log in LOG.groupby("method"):
        wide = log.pivot(index="dataset", columns="fold", values="acc").loc[TABLE.index]
        text = log.drop(columns="method").to_csv() if is_long else wide.to_csv(index_label="Runs:")
        file = File.at(write(f"{method}.csv", text))
    for source in file, tmp_path:
        with pytest.raises(ChoiceNeededError) as asked:
            read_scores(source)
        assert "files" in asked.value.choices
    found = means_of(tmp_path, methods_in="files", metric="acc")
    assert list(found) == ["A", "B", "C"] and np.allclose(found, TABLE)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("a-result-column-beside-the-metric.csv", {}),
        ("each-run-has-its-own-seed.csv", {}),
        ("numbered-sets.csv", {"datasets_in": "fold"}),
        ("one-file-for-each-method", {"methods_in": "files"}),
    ],
)
def test_the_shared_run_logs(name, said, shared):
    result = result_of(shared / "inputs/run-logs" / name, metric="acc", **said)
    assert len(result.scores) == 8
    assert result.average_ranks.to_dict() == {"Beta": 1, "Alpha": 2, "Gamma": 3}


def test_reference_lines_and_scores_in_brackets_are_not_ranked(write):
    table = TABLE.assign(**{"All features": 0.99, "Constant answer": 0.1}).astype(str)
    table.loc["oak", "A"] = "(0.6100)"
    read = read_scores(File.at(write("s.csv", table.to_csv())))
    assert read.methods == ["A", "B", "C"] and read.rows["value"].isna().sum() == 1
    assert '"All features", which is a reference line' in read.notes[0]


def test_a_running_time_is_no_method_and_training_scores_are_no_repeats():
    timed = result_of(TABLE.assign(runtime=[3.5, 80.2, 9.1, 4.4]))
    assert timed.scores.columns.tolist() == ["A", "B", "C"] and '"runtime"' in timed.notes[0]
    both = pd.concat([LOG.assign(split="train"), LOG.assign(split="test")])
    with pytest.raises(mlfs.InputError, match='more than once, in rows that differ in "split"'):
        result_of(both, metric="acc")
