import re

import pandas as pd
from app_driver import (
    checked,
    finish,
    go,
    labelled,
    open_page,
    reloaded,
    run_comparison,
    text_of,
    upload,
)

import mlfs
from mlfs.selection.registry import METHODS
from mlfs.ui.studies.example import worked_example


def test_it_opens_on_the_worked_example_and_keeps_what_was_chosen():
    app = open_page("significance")
    worked_example().wait(120)
    results = worked_example().result.results
    sets = [facts.name for facts in results.facts][:3]
    checked(app.run()).select_slider(key="at").set_value(2).run()
    expected = mlfs.significance(results, "macro_f1", k=2)
    assert f"[Worked example] {expected.conclusion}" in text_of(app)
    labelled(app.selectbox, "Control").set_value(results.methods[1])
    labelled(app.multiselect, "Data sets").set_value(sets)
    labelled(app.number_input, "Rope").set_value(0.25).run()
    options = {"k": 2, "control": results.methods[1], "datasets": sets, "rope": 0.25}
    expected = mlfs.significance(results, "macro_f1", **options)
    for again in go(go(app, "methods"), "significance"), reloaded(app, "significance", at=2):
        assert expected.conclusion in text_of(again)
        assert expected.practical_conclusion in text_of(again)


def test_it_shows_the_servers_results_folder(tmp_path, monkeypatch):
    results = mlfs.compare(["sensors", "topics"], ["d2f", "random"], max_k=2, n_jobs=1)
    mlfs.save_results(results, tmp_path / "out")
    monkeypatch.setenv("MLFS_RESULTS", str(tmp_path / "out"))
    expected = mlfs.significance(results, "macro_f1", k=2).conclusion
    assert f"[Results folder] {expected}" in text_of(open_page("significance"))


def test_published_and_uploaded_scores_are_marked_as_such_and_can_be_corrected():
    app = open_page("significance", choices={"scores": "published"})
    assert "Published, not recomputed" in text_of(app) and "19.123" in text_of(app)
    app.session_state["scores"] = "upload"
    scores = pd.DataFrame({"set": list("abcdef"), "mine": 0.2, "theirs": 0.1, "Size": 50})
    upload(app.run(), {"scores.csv": scores.to_csv(index=False)}, "score file")
    labelled(app.segmented_control, "Better is").set_value("lower")
    verdict = (
        "{} ranks first[^;]*; by Nemenyi at the 0.05 level, \\w+ is significantly better than {}"
    )
    assert re.search(verdict.format("theirs", "mine"), text_of(checked(app.run())))
    assert 'Left out "Size"' in text_of(app)
    labelled(app.multiselect, "Methods").set_value(["mine", "Size"]).run()
    assert re.search(
        verdict.format("mine", "Size"),
        text_of(reloaded(app, "significance", scores="Your own table")),
    )
    labelled(app.multiselect, "Methods").set_value([])
    labelled(app.selectbox, "Where").set_value("rows").run()
    assert 'Read "a", "b"' in text_of(checked(app))
    upload(app, {"scores.csv": scores.assign(mine=0.3).to_csv(index=False)}, "score file")
    assert "Say whether a higher or a lower score is better" in text_of(app)
    numbered = scores[["mine", "theirs"]].rename_axis("fold").to_csv()
    upload(app, {"folds.csv": numbered}, "score file")
    labelled(app.selectbox, "What names the data sets?").set_value("fold").run()
    labelled(app.segmented_control, "Better is").set_value("higher").run()
    assert "mine ranks first" in text_of(app) and "--datasets-in fold" in app.code[0].value


def test_the_paper_page_recomputes_the_sets_at_hand(shared, monkeypatch):
    assert "0 of its 13" in text_of(open_page("paper"))
    monkeypatch.setenv("MLFS_DATA", str(shared / "data"))
    app = open_page("paper")
    labelled(app.multiselect, "Data sets").set_value(["emotions", "birds"])
    run_comparison(app, "Recompute", "paper")
    assert "of 40 cells" in text_of(app)
    assert any("7 methods on 2 data sets" in found.proto.body for found in app.get("html"))
    app.session_state["paper"] = "What does the weight change?"
    app.run()
    app.session_state["paper"] = "What does the weight change?"
    n_moved = n_new = n_picks = 0
    for name in "emotions", "birds":
        rows = mlfs.load(shared / "data/paper" / name).train
        a, b = (kind().fit_rows(rows).selected_ for kind in (mlfs.WFRFS, mlfs.WFRFSStatic))
        n_moved, n_new, n_picks = n_moved + sum(a != b), n_new + len({*a} - {*b}), n_picks + len(a)
    shares = f"{n_moved / n_picks:.0%} of the picks, but {n_new / n_picks:.0%} of the features"
    assert shares in text_of(finish(app))


def test_the_methods_page_gives_every_method_its_source_and_first_pick():
    shown = text_of(open_page("methods"))
    for about in (selector.about for selector in METHODS.values()):
        assert about.citation[:20] in shown and about.first_pick[:20] in shown, about.name
