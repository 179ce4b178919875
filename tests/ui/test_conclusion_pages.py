import re
from itertools import product

import pandas as pd
from app_driver import (
    checked,
    finish,
    go,
    labelled,
    open_page,
    recipe_of,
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


def test_a_tables_recipe_gives_what_is_on_screen_and_its_k_stays_with_it(
    run_recipe, write, monkeypatch
):
    def check():
        printed, names = run_recipe(recipe_of(checked(app)))
        result = names["result"]
        for part in result.conclusion, result.friedman_line, result.practical_conclusion:
            assert part in printed and part in text_of(app)
        return result

    rows = product("pqrstuvw", enumerate(["a", "b", "c"]), [1, 5])
    table = "".join(f"{name},{method},{k},{n * (3 - k) + k}\n" for name, (n, method), k in rows)
    path = write("t.csv", f"dataset,method,k,macro_f1\n{table}")
    monkeypatch.chdir(path.parent)
    app = open_page("significance", scores="The paper's tables")
    labelled(app.selectbox, "Metric").set_value("coverage")
    labelled(app.selectbox, "Test").set_value("bonferroni-dunn")
    labelled(app.selectbox, "Level").set_value(0.1).run()
    assert (check().metric, check().alpha) == ("coverage", 0.1)
    app.segmented_control(key="scores").set_value("upload").run()
    upload(app, {path.name: path.read_bytes()}, "score file")
    assert not check().rejects
    labelled(app.selectbox, "Score").set_value(5).run()
    assert check().rejects
    assert "at k = 10" in text_of(
        finish(app.segmented_control(key="scores").set_value("comparison").run())
    )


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
    sets = [mlfs.load(shared / "data/paper" / name) for name in ("emotions", "birds")]
    for rows in (data.train for data in sets):
        a, b = (kind().fit_rows(rows).selected_ for kind in (mlfs.WFRFS, mlfs.WFRFSStatic))
        n_moved, n_new, n_picks = n_moved + sum(a != b), n_new + len({*a} - {*b}), n_picks + len(a)
    shares = f"{n_moved / n_picks:.0%} of the picks, but {n_new / n_picks:.0%} of the features"
    scores = mlfs.compare(sets, ["wfrfs", "wfrfs-static"], protocol="paper").curves
    means = scores.query("metric == 'macro_f1'").groupby(["method", "dataset"])["value"].mean()
    gain = (means["wfrfs"] - means["wfrfs-static"]).mean()
    shown = text_of(finish(app))
    assert shares in shown and f"{gain:.4f} on average" in shown.replace("\\", "")


def test_the_methods_page_gives_every_method_its_source_and_first_pick():
    shown = text_of(open_page("methods"))
    for about in (selector.about for selector in METHODS.values()):
        assert about.citation[:20] in shown and about.first_pick[:20] in shown, about.name
