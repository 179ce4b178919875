import io
import re
import shutil
import subprocess
from dataclasses import replace

import matplotlib.image
import numpy as np
import plotly.graph_objects as go
import pytest
from conftest import require
from made_up import HOSTILE

import mlfs
from mlfs import plots
from mlfs.export import figures
from mlfs.plots.panels import swept
from mlfs.plots.pdf import file_of
from mlfs.plots.slide import slide_of

SETS = ["sensors", "lopsided"]


@pytest.fixture(scope="module")
def results():
    methods = [*mlfs.sweep("wfrfs", focus=[8, 0, 1], n_bins=[2, 4]), "d2f"]
    return mlfs.compare(SETS, methods, folds=2, max_k=3, n_jobs=1)


def mean_of(results, dataset, method):
    rows = results.summary.set_index(["dataset", "method", "metric"])
    return rows.loc[(dataset, method, "macro_f1"), "mean"]


def test_curves_of_several_sets_share_a_legend_and_have_bands_across_splits(results):
    figure = plots.curves(results, SETS, "coverage")
    assert [note.text for note in figure.layout.annotations] == [f"<b>{n}</b>" for n in SETS]
    names = [trace.name for trace in figure.data if trace.showlegend]
    assert len(names) == len(set(names)) == 9
    band, line = (t for t in figure.data if t.legendgroup == "D2F" and t.xaxis == "x2")
    rows = results.curves.query(
        "dataset == 'lopsided' and method == 'd2f' and metric == 'coverage'"
    )
    by_k = rows.groupby("k")["value"]
    assert line.y == pytest.approx(by_k.mean().tolist())
    assert band.y[:3] == pytest.approx((by_k.mean() + by_k.std(ddof=0)).tolist())


def test_the_picture_of_standings_has_their_verdict_marks_floor_and_ranks(results):
    standings = results.standings("macro_f1", 2)
    figure = plots.standings(standings)
    texts = " ".join(note.text for note in figure.layout.annotations)
    assert standings.conclusion in re.sub("</?b>", "", texts).replace("<br>", " ")
    marks = [trace for trace in figure.data if trace.name == "mark"]
    assert [(*m.x, *m.y) for m in marks] == [(2, pytest.approx(y)) for y in standings.table["mean"]]
    is_worse = [mark.marker.symbol == "triangle-down" for mark in marks]
    assert is_worse == list(standings.table["versus_best"] == "worse")
    floors = [trace.y[0] for trace in figure.data if trace.name == "Constant answer"]
    expected = results.no_features.query("metric == 'macro_f1'").groupby("dataset", sort=False)
    assert floors == pytest.approx(expected["value"].mean().tolist())
    ranks = [trace.x[0] for trace in figure.data if trace.name == "method"]
    assert ranks == standings.significance.average_ranks.tolist()
    picture = matplotlib.image.imread(io.BytesIO(file_of(slide_of(standings), format="png")))
    assert picture.shape[:2] == (1080, 1920)


def test_a_slides_sentences_keep_to_its_margins(results):
    slide = replace(slide_of(results.standings()), remarks="WWW MMM " * 15 + "it is ill " * 30)
    picture = matplotlib.image.imread(io.BytesIO(file_of(slide, format="png")))
    assert picture[:300, :60].min() == picture[:300, -60:].min() == 1 > picture[:300].min()


def test_figures_are_white_and_leave_room_for_each_y_title(results):
    layout = plots.curves(results, "sensors").layout
    assert layout.template.layout.plot_bgcolor == "#ffffff"
    assert (layout.xaxis2.domain[0] - layout.xaxis.domain[1]) * 600 > layout.margin.l


def test_one_parameter_gives_a_curve_for_each_setting_of_the_others(results):
    figure = plots.sensitivity(results, "focus", "macro_f1")
    assert figure.layout.xaxis.ticktext == ("0", "1", "8")
    lines = {t.name: t.y for t in figure.data if t.name and t.xaxis == "x2"}
    assert list(lines) == ["WFRFS (n_bins=2)", "WFRFS (n_bins=4)"]
    expected = [mean_of(results, "lopsided", f"wfrfs:focus={f}:n_bins=4") for f in (0, 1, 8)]
    assert lines["WFRFS (n_bins=4)"] == pytest.approx(expected)


def test_two_parameters_give_a_heat_map(results):
    assert swept(results) == [("focus", "n_bins"), ("focus",), ("n_bins",)]
    (heat,) = plots.sensitivity(results, ["focus", "n_bins"], "macro_f1", "sensors").data
    expected = [
        [mean_of(results, "sensors", f"wfrfs:focus={focus}:n_bins={bins}") for focus in (0, 1, 8)]
        for bins in (2, 4)
    ]
    assert np.array(heat.z) == pytest.approx(np.array(expected))


def test_a_method_at_its_default_joins_its_sweep_and_a_tuned_one_does_not():
    methods = ["wfrfs", "wfrfs:n_bins=2", mlfs.Tuned("wfrfs", {"focus": [0, 8]})]
    found = mlfs.compare(["lopsided"], methods, max_k=2, n_bins=5, n_jobs=1)
    figure = plots.sensitivity(found, "n_bins")
    assert figure.layout.xaxis.ticktext == ("2", "5") and len(figure.data) == 1


def test_a_figure_that_cannot_be_made_says_why(results):
    for make, message in [
        (lambda: plots.sensitivity(results, "focs"), 'Did you mean "focus"'),
        (lambda: plots.sensitivity(results, ["a", "b", "c"]), "one parameter"),
        (lambda: plots.curves(results, ["sensors", "yeast"]), 'not "yeast"'),
        (lambda: plots.to_pdf(go.Figure()), "made by curves"),
    ]:
        with pytest.raises(mlfs.InputError, match=message):
            make()


def test_pdfs_are_vector_with_real_text_at_a_columns_width(results, tmp_path, monkeypatch):
    require(shutil.which("pdftotext"), "pdftotext is not installed")
    monkeypatch.setitem(vars(results), "metrics", ["macro_f1"])
    files = figures.figure_files(results)
    stems = "curves", "ranks", "sensitivity-focus-n_bins"
    assert list(files) == [f"{stem}-macro_f1.pdf" for stem in stems]
    table = {name: [place, 1] for place, name in enumerate([*HOSTILE[:2], r"$\x$ 中"])}
    odd = plots.critical_difference(mlfs.significance(table, "macro_f1"))
    files["odd.pdf"] = plots.to_pdf(odd, tmp_path / "odd.pdf", width=7)
    for name, content in files.items():
        assert b"/Subtype /Image" not in content and b"/Type3" not in content
        assert float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", content)[1]) in (244.8, 504)
        text = subprocess.check_output(["pdftotext", "-", "-"], input=content).decode()
        assert "Macro-F1" in text and (r"$\x$ [U+4E2D]" if name == "odd.pdf" else "WFRFS") in text
    assert (tmp_path / "odd.pdf").read_bytes() == files["odd.pdf"]
