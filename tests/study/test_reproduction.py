import pandas as pd

from mlfs.study import paper


def test_the_paper_is_reproduced(shared, tmp_path, cli):
    printed = cli("reproduce", "--data", shared / "data", "--out", tmp_path)
    both = pd.read_csv(tmp_path / "beside-published.csv")
    checked = both[both["method"].isin(paper.CHECKED_METHODS)]
    gap = (checked["mean"] - checked["published_mean"]).abs()
    agreeing = ((gap <= checked["published_std"]) | (gap <= 0.05 * checked["published_mean"])).sum()
    assert len(both) == 13 * 7 * 4 and agreeing >= 230
    assert printed.startswith(f"{agreeing} of 260 cells")
    largest_k = pd.read_csv(tmp_path / "curves.csv").groupby("dataset")["k"].max()
    assert (largest_k["medical"], largest_k["social"]) == (246, 209)
    assert {f"table-{n}.{kind}" for n in range(2, 7) for kind in ("csv", "tex")} <= {
        p.name for p in tmp_path.iterdir()
    }
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(
        f'id="{figure}"' in report for figure in ("fig-3", "fig-4", "fig-5", "fig-6-ours-coverage")
    )
