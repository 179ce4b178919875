import re

import pandas as pd
from conftest import ROOT

from mlfs.evaluation.metrics import PAPER_METRICS
from mlfs.selection.registry import title_of
from mlfs.study import paper


def test_the_paper_is_reproduced(shared, tmp_path, cli):
    printed = cli("reproduce", "--data", shared / "data", "--out", tmp_path)
    both = pd.read_csv(tmp_path / "beside-published.csv")
    gap = (both["mean"] - both["published_mean"]).abs()
    both["agrees"] = (gap <= both["published_std"]) | (gap <= 0.05 * both["published_mean"])
    counts = both.pivot_table("agrees", "method", "metric", "sum")[list(PAPER_METRICS)]
    page = (ROOT / "docs/reproduction.md").read_text(encoding="utf-8")
    claimed = re.findall(r"^\| (\S+) \| (\d+) \| (\d+) \| (\d+) \| (\d+) \|$", page, re.M)
    found = counts.rename(title_of).astype(str).itertuples(name=None)
    assert len(both) == 13 * 7 * 4 and sorted(found) == sorted(claimed)
    total = f"{counts.loc[list(paper.CHECKED_METHODS)].to_numpy().sum()} of 260 cells"
    assert printed.startswith(total) and total in page
    cells = both.pivot_table("mean", ["metric", "dataset"], "method").round(10)
    ranks = [cells.loc[m].rank(axis=1, ascending="f1" not in m).mean() for m in PAPER_METRICS]
    row = " | ".join(f"{rank['wfrfs']:.2f}, {rank['scls']:.2f}" for rank in ranks)
    assert f"| `paper`: WFRFS, SCLS | {row} |" in page.replace("**", "")
    largest_k = pd.read_csv(tmp_path / "curves.csv").groupby("dataset")["k"].max()
    assert (largest_k["medical"], largest_k["social"]) == (246, 209)
    assert {f"table-{n}.{kind}" for n in range(2, 7) for kind in ("csv", "tex")} <= {
        p.name for p in tmp_path.iterdir()
    }
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(
        f'id="{figure}"' in report for figure in ("fig-3", "fig-4", "fig-5", "fig-6-ours-coverage")
    )
