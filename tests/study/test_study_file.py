from inspect import signature

import numpy as np
import pytest
from made_up import HOSTILE
from made_up_tables import LABELS, accounts
from sklearn.model_selection import GroupKFold, RepeatedKFold

import mlfs
from mlfs.study.settings import Settings

STUDY = """
repeats = 2
test_size = "30%"
max_k = 3

[[data]]
path = "tables/accounts.csv"
labels = %s
groups = "account"
drop = ["farewell"]

[[method]]
name = "wfrfs"
options = { focus = 8 }

[[method]]
name = "d2f"
tune = { n_bins = [2, 4] }

[[method]]
name = "scls"
sweep = { n_bins = [2, 4] }

[[method]]
ranking = "mine.csv"
index_base = 1
label = "Ours"
""".replace("%s", repr(list(LABELS)))


@pytest.fixture
def table(write):
    return write("study/tables/accounts.csv", accounts(0, n_accounts=30).to_csv(index=False))


def test_a_study_file_gives_what_python_gives(table, write, cli, tmp_path):
    write("study/mine.csv", "3,1,2\n")
    cli("run", write("study/study.toml", STUDY), "--out", tmp_path / "out")
    data = mlfs.load(table, list(LABELS), groups="account", drop=["farewell"])
    methods = [
        "wfrfs:focus=8",
        mlfs.Tuned("d2f", {"n_bins": [2, 4]}),
        mlfs.sweep("scls", n_bins=[2, 4]),
        mlfs.Ranking("Ours", [2, 0, 1]),
    ]
    expected = mlfs.compare(data, methods, repeats=2, test_size=0.3, max_k=3)
    found = mlfs.load_results(tmp_path / "out")
    assert found.curves.equals(expected.curves) and found.tuned.equals(expected.tuned)
    assert found.split_words("accounts") == "2 splits by group" and len(found.tuned) == 2
    assert mlfs.Study.read(tmp_path / "out/study.toml") == found.study


@pytest.mark.parametrize(
    "settings",
    [
        Settings(),
        Settings("paper", 1.0, 2, GroupKFold(3), 4, "chain", 5, "frequency", baseline=False),
        Settings(folds=RepeatedKFold(n_splits=2, n_repeats=3, random_state=1), sample=50, at=1),
    ],
)
def test_a_written_study_reads_back_equal(settings, table, tmp_path, monkeypatch):
    monkeypatch.chdir(table.parent)
    methods = {
        HOSTILE[2]: mlfs.WFRFS(force={2: 1}, exclude=[0], n_bins=4),
        "tuned": mlfs.Tuned("mifs:alpha=2", {"gamma": [0.1, 1]}, metric="coverage", inner_folds=2),
        "theirs": mlfs.Ranking("x", {"teaching": ["frost"], "b": [2, 1]}, index_base=1),
    }
    datasets = ["teaching", mlfs.load(table.name, list(LABELS), name="b", time="day")]
    study = mlfs.Study.of(datasets, methods, settings)
    study.write(tmp_path / "elsewhere" / "study.toml")
    monkeypatch.chdir(tmp_path)
    assert mlfs.Study.read("elsewhere/study.toml") == study
    assert str(tmp_path) not in (tmp_path / "elsewhere" / "study.toml").read_text()


def test_every_reading_option_is_a_key_and_a_word_for_one_set(write, tmp_path, cli):
    rows = [
        f"{n % 7},5|{'xyz'[n % 3]} q|{-99 if n % 5 else n}|{n % 2}|{n // 2 % 2}" for n in range(40)
    ]
    file = write("t.txt", "\n".join(["вес|kind|age|a|b", "1|x|1|1|1", *rows]).encode("cp1251"))
    said = {"labels": "a,b", "encoding": "cp1251", "separator": "|", "header": "1", "skip": "2"}
    said |= {"missing": "-99", "types": "kind=category", "decimal": "comma", "groups": "none"}
    words = [word for pair in said.items() for word in ("--for", file, *pair)]
    cli("compare", file, *words, "--methods=wfrfs", "--out", tmp_path / "out")
    data = mlfs.Study.read(tmp_path / "out/study.toml").rows("t")
    assert data.feature_names == ["вес", "kind", "age"] and data.n_rows == 40
    assert data.train.column(0)[1] == 1.5 and np.isnan(data.train.column(2)).sum() == 32
    assert mlfs.load_results(tmp_path / "out").study.rows("t").checksum == data.checksum
    refusal = cli("run", write("s.toml", "[[data]]\nx = 1"), "--out", tmp_path, status=2)
    assert all(option in refusal for option in list(signature(mlfs.load).parameters)[1:])


def test_data_that_changed_since_is_reported(table, tmp_path):
    mlfs.Study.of(mlfs.load(table, list(LABELS)), "wfrfs", Settings()).write(tmp_path / "s.toml")
    table.write_text(accounts(1, n_accounts=30).to_csv(index=False))
    with pytest.warns(UserWarning, match="accounts has changed"):
        mlfs.Study.read(tmp_path / "s.toml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("repeat = 3", 'Did you mean "repeats"'),
        ("max_k = [", "not TOML"),
        ("max_k = [1]", "k must be"),
        ("protocol = [1]", "The protocols are"),
        ('plugin = "mine.py"', "runs no code. Load the plug-in with --plugin"),
        ('folds = { splitter = "os.system" }', "no splitter"),
        ('folds = { splitter = "KFold", splits = 2 }', "unexpected keyword"),
        ('[[method]]\nname = "mifs"\ngamma = 1', 'no key "gamma"'),
        ('[[method]]\nname = "mifs"\noptions = 1', "as its options"),
        ('[[method]]\nname = "mifs"\nmetric = "coverage"', "give tune a grid"),
        ('[[method]]\nobject = "SelectKBest"', "made in Python"),
        ('[[method]]\nranking = "absent.csv"', "absent.csv"),
        ('[[data]]\npath = "digits"\nlabel = "x"', 'Did you mean "labels"'),
        ("format = 2", "later release"),
    ],
)
def test_a_bad_study_file_names_its_fault(text, message, write, cli, tmp_path):
    study = write("study.toml", f'datasets = ["teaching"]\n{text}\n')
    printed = cli("run", study, "--out", tmp_path / "out", status=2)
    assert message in printed and "study.toml" in printed
