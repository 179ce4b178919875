import pandas as pd
from app_driver import (
    checked,
    labelled,
    open_page,
    run_comparison,
    text_of,
    upload,
)


def test_published_and_uploaded_scores_are_marked_as_such():
    app = open_page("significance")
    assert "Published, not recomputed" in text_of(app) and "19.123" in text_of(app)
    app.session_state["score source"] = "upload"
    scores = pd.DataFrame({"set": list("abcdef"), "mine": 2, "theirs": 1})
    upload(app.run(), {"scores.csv": scores.to_csv(index=False)}, "score file")
    app.session_state["better scores.csv score"] = "lower"
    assert "theirs is significantly better than mine" in text_of(checked(app.run()))


def test_the_paper_page_recomputes_the_sets_at_hand(shared, monkeypatch):
    assert "0 of its 13" in text_of(open_page("paper"))
    monkeypatch.setenv("MLFS_DATA", str(shared / "data"))
    app = open_page("paper")
    labelled(app.multiselect, "Data sets").set_value(["emotions", "birds"])
    run_comparison(app, "Recompute", "paper")
    assert "of 40 cells" in text_of(app)
