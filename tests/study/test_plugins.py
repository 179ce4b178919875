import pandas as pd
import pytest
from made_up import awkward_set, compared

import mlfs
from mlfs.selection.registry import METHODS

SOURCE = '''
import mlfs

class Greedier(mlfs.GreedySelector):
    """Relevancy less beta times redundancy."""

    def __init__(self, beta=1):
        self.beta = beta

    def terms(self, info, S):
        return {"relevancy": info.total_relevance, "cost": -self.beta * S.sum(info.redundancy)}
'''


@pytest.fixture
def plugin(write):
    return write("mine.py", SOURCE)


def test_its_parameters_are_options_on_the_command_line(plugin, cli):
    def selected(method, *more):
        return cli("select", "counts", "--plugin", plugin, "--method", method, "-k", 9, *more)

    by_relevancy = selected("greedier:beta=0")
    assert (
        by_relevancy != selected("greedier:beta=0.5") != selected("greedier:beta=0.5", "--bins=9")
    )
    picks = [
        [line.split(",")[1] for line in text.splitlines()]
        for text in (by_relevancy, selected("br-mi"))
    ]
    assert picks[0] == picks[1]
    assert "Relevancy less beta" in cli("methods", "--plugin", plugin)


def test_its_cells_are_stored_under_its_source(plugin, tmp_path):
    def computed(method="greedier"):
        assert mlfs.load_plugin(plugin) == ["greedier"]
        return compared(awkward_set(0), [method], store=tmp_path / "store")[1]

    assert [computed(), computed(), computed("greedier:beta=2")] == [1, 0, 1]
    plugin.write_text(SOURCE.replace("S.sum", "S.mean"))
    assert [computed(), computed()] == [1, 0]


def test_its_results_open_without_it_and_run_again_only_with_it(plugin, cli, tmp_path):
    out = tmp_path / "out"
    cli("compare", "teaching", "--methods=greedier:beta=2", f"--plugin={plugin}", "--out", out)
    del METHODS["greedier"]
    assert set(mlfs.load_results(out).summary["method"]) == {"greedier:beta=2"}
    assert "Load its file with --plugin" in cli("run", out, "--out", out, status=2)
    cli("run", out / "study.toml", "--plugin", plugin, "--out", tmp_path / "again")
    assert (tmp_path / "again/curves.csv").read_text() == (out / "curves.csv").read_text()
    plugin.write_text(SOURCE + "# changed")
    mlfs.load_plugin(plugin)
    with pytest.warns(UserWarning, match="greedier has changed"):
        mlfs.Study.read(out / "study.toml")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import mlfs\nundefined", "line 2: NameError"),
        ("def f(:", "SyntaxError"),
        ("from mlfs import WFRFS", "defines no selector"),
        ("import mlfs\nclass D2F(mlfs.WFRFS): pass", "Rename the class D2F"),
    ],
)
def test_a_bad_file_names_its_fault(source, message, write):
    with pytest.raises(mlfs.InputError, match=message):
        mlfs.load_plugin(write("bad.py", source))


def test_a_dask_cluster_gives_the_same_results(plugin, tmp_path, cli, monkeypatch):
    from distributed import LocalCluster

    methods = "wfrfs,mifs,ppt-mi:min_rows=999,greedier:beta=3"
    words = ["compare", "survey", "topics", "--methods", methods, "--folds=2", f"--plugin={plugin}"]
    loopback = {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(host="127.0.0.1", n_workers=1, threads_per_worker=2, **loopback) as cluster:
        cli(*words, "--out", tmp_path / "dask", "--scheduler", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks >= 20
    monkeypatch.setenv("MLFS_CACHE", str(tmp_path / "another cache"))
    cli(*words, "--out", tmp_path / "local")
    for name in "curves.csv", "failures.csv":
        assert (tmp_path / "dask" / name).read_text() == (tmp_path / "local" / name).read_text()
    assert set(pd.read_csv(tmp_path / "dask/failures.csv")["method"]) == {"ppt-mi:min_rows=999"}
