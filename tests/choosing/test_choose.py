from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from made_up_tables import DRIVERS, LABELS, TICKET_LABELS, TRUE_COLUMNS, accounts, tickets
from scipy import sparse
from sklearn.metrics import roc_auc_score

import mlfs
from mlfs.choosing import choice_text, estimate
from mlfs.choosing.constraints import Constraints
from mlfs.progress import watching

HONEST = {"labels": LABELS, "groups": "account", "drop": ["farewell"]}
FEW = ["account", "months", "days", "age", "visits", "minutes", "static1", "farewell", *LABELS]


@cache
def chosen(seed):
    return mlfs.choose(mlfs.load(accounts(seed), **HONEST))


@cache
def small(**options):
    return mlfs.load(accounts(0, 150)[FEW], **HONEST | options)


def test_it_keeps_the_drivers_once_each_and_nothing_else():
    features = set(chosen(0).features)
    assert sum(not features.isdisjoint(names) for names in DRIVERS) >= 6
    assert features <= TRUE_COLUMNS
    assert {"spend", "age"} <= features
    assert not {"months", "days"} <= features


def test_the_customers_table(shared):
    path = shared / "inputs/customers/customers.csv"
    choice = mlfs.choose(mlfs.load(path, "tags", drop="customer_id"))
    assert (choice.group_column, choice.untried) == ("customer_id", {"exit_survey_sent": "leak"})
    pairs = {"usage_min": "usage_gb", "credit_proxy": "credit_score", "tenure_days": "tenure"}
    found = [pairs.get(name, name) for name in choice.features]
    assert len(set(found)) == len(found) >= 5
    assert set(found) <= {*pairs.values(), "income", "support_calls", "plan", "channel"}


def test_each_column_has_its_labels_its_stand_ins_and_its_count():
    choice = chosen(0)
    serves = {"spend": "complains", "days": "leaves", "minutes": "upgrades", "rating": "defaults"}
    columns = {column.name: column for column in choice.columns}
    for name, label in serves.items():
        assert (columns[name].serves, columns[name].covered) == ([label], 5)
    assert {name: others for name, others in choice.stand_ins.items() if others} == {
        "days": ["months"],
        "minutes": ["visits"],
        "rating": ["rating_guess"],
    }


def test_the_score_is_what_the_pipeline_gets_on_new_accounts():
    choice, known, new = chosen(0), accounts(0), accounts(99, 1500)
    model = choice.pipeline().fit(known, known[LABELS])
    reached = roc_auc_score(new[LABELS], model.predict_proba(new.iloc[:, ::-1]))
    assert choice.score == pytest.approx(reached, abs=0.015)
    assert 0 < choice.spread < 0.03
    assert choice.score_no_features + 0.2 < choice.score_all_features < choice.score + 0.01
    assert model[0].get_feature_names_out()[0] == f"{choice.features[0]}_0"


def test_noise_gives_no_column_and_the_score_of_guessing():
    random = np.random.default_rng(0)
    choice = mlfs.choose(mlfs.load(random.normal(size=(120, 150)), random.random((120, 3)) < 0.4))
    assert choice.features == []
    assert choice.score == pytest.approx(0.5, abs=0.03)
    assert choice_text.answer(choice).startswith("No column")
    with pytest.raises(mlfs.InputError, match="keeps no column"):
        choice.pipeline()


def test_what_a_split_chooses_does_not_depend_on_its_test_rows():
    rows, constraints = small().train, chosen(0).constraints
    split = estimate.folds_of(rows, 5, constraints)[0]
    flipped = rows.Y.copy()
    flipped[split.test] = 1 - flipped[split.test]
    (first, one, _), (second, other, _) = (
        estimate.within(split, replace(rows, Y=Y), constraints) for Y in (rows.Y, flipped)
    )
    assert first == second != []
    assert one[:2] == pytest.approx(1 - other[:2])


def test_given_test_rows_score_the_choice_and_have_no_part_in_it():
    train, test = (accounts(seed, 150)[FEW[1:7] + LABELS] for seed in (0, 1))
    flipped = test.assign(**{label: 1 - test[label] for label in LABELS})
    one, other = (mlfs.choose(mlfs.load([train, part], LABELS)) for part in (test, flipped))
    assert one.features == other.features
    assert one.score == pytest.approx(1 - other.score)
    assert one.score > 0.6


def test_by_time_an_effect_that_has_turned_round_scores_lower():
    random = np.random.default_rng(0)
    x, day = random.normal(size=900), np.arange(900)
    y = np.where(day < 600, x, -x) + 0.3 * random.normal(size=900) > 0
    table = pd.DataFrame({"x": x, "day": day, "y": y})
    by_time = mlfs.choose(mlfs.load(table, "y", time="day"), keep="x")
    at_random = mlfs.choose(mlfs.load(table, "y", drop="day"), keep="x")
    assert by_time.spread > 0.4 > 0.1 > at_random.spread
    assert by_time.score < at_random.score
    assert choice_text.limits(by_time)[-1] == 'Not tried: "day" (the time).'


def test_a_leak_is_left_out_unless_it_is_kept_by_name():
    choice, kept = mlfs.choose(small(drop=None)), mlfs.choose(small(drop=None), keep="farewell")
    assert "farewell" not in choice.schema.columns
    assert choice.features == kept.without_leaks.features
    assert choice.with_leaks.score == pytest.approx(kept.score, abs=0.005)
    assert choice.score < kept.score - 0.03
    assert "of the 6 columns that were tried" in choice_text.answer(choice)
    assert f"would be {choice.with_leaks.score:.3f}" in choice_text.doubts(choice)[0]
    assert 'relies on "farewell"' in choice_text.doubts(kept)[0]


def test_columns_that_give_their_labels_stay_where_that_is_the_rule():
    Y = np.random.default_rng(0).random((150, 6)) < 0.3
    choice = mlfs.choose(mlfs.load(1.0 * Y, Y), split_copies=True)
    assert (len(choice.features), choice.with_leaks, choice.without_leaks.features) == (6, None, [])


@pytest.mark.parametrize(
    ("options", "keep", "group"),
    [
        ({}, None, "account"),
        ({"drop": "account"}, None, "account"),
        ({}, "account", "account"),
        ({"groups": False}, None, None),
    ],
    ids=["not named", "dropped", "insisted on", "said to be none"],
)
def test_a_group_splits_the_rows_until_it_is_said_to_be_none(options, keep, group):
    table = accounts(3, 80, quirk=2)[["account", "days", "static1", "habit0", *LABELS[:2]]]
    choice = mlfs.choose(mlfs.load(table, LABELS[:2], **options), keep=keep)
    assert choice.group_column == group
    assert (choice.score > 0.72) == (group is None)
    assert any('"account" names groups' in note for note in choice.notes) == bool(group)


def test_noise_with_each_row_twice_scores_as_guessing():
    random = np.random.default_rng(0)
    X, Y = random.normal(size=(100, 40)), random.random((100, 2)) < 0.4
    twice = mlfs.load(np.r_[X, X], np.r_[Y, Y])
    choice = mlfs.choose(twice)
    assert choice.features == []
    assert max(choice.score, choice.score_all_features) < 0.57
    assert any("100 of the 200 rows repeat" in note for note in choice.notes)
    assert mlfs.choose(twice, split_copies=True).score_all_features > 0.7


@pytest.mark.filterwarnings("error")
def test_support_tickets_are_answered_in_their_own_columns(tmp_path):
    known, new = tickets(2, 1000), tickets(1, 2000)
    known["escalated"] = known["escalated"].mask(known["region"] == "east")
    known.to_csv(tmp_path / "tickets.csv", index=False)
    choice = mlfs.choose(mlfs.load(tmp_path / "tickets.csv", TICKET_LABELS))
    assert {c.name: (sorted(c.parts), c.partners, c.serves) for c in choice.columns} == {
        "message": (["charged", "invoice"], [], ["refund"]),
        "products": (["sso"], [], ["escalated"]),
        "opened": (["weekday"], [], ["late"]),
        "plan": ([], ["channel"], ["reopened"]),
        "channel": ([], ["plan"], ["reopened"]),
    }
    assert choice_text.answer(choice).startswith("Keep 5 of the 7 columns that were tried")
    assert choice_text.limits(choice) == [
        'The kept columns do no better than chance for "praised".',
        'Not tried: "ticket_id" (an identifier).',
    ]
    choice.save(tmp_path / "choice.json")
    assert mlfs.load_choice(tmp_path) == choice
    assert list(choice.transform(new)) == ["ticket_id", *choice.features]
    model = mlfs.load_choice(tmp_path).pipeline().fit(known, known[TICKET_LABELS])
    reached = roc_auc_score(new[TICKET_LABELS], model.predict_proba(new), average=None)
    assert [label.score for label in choice.labels] == pytest.approx(reached, abs=0.05)
    assert choice.labels[3].score_all_features > 0.78


def test_a_pair_is_found_in_the_shared_example(shared):
    path = shared / "inputs/exports/columns-that-matter-as-a-pair/table.csv"
    choice = mlfs.choose(mlfs.load(path, "a,b"))
    assert (choice.features, choice.pairs) == (
        ["site5", "site12", "site47"],
        [("site12", "site47")],
    )
    assert min(choice.score, choice.score_all_features) > 0.8


def test_a_pair_tells_all_the_common_categories_apart():
    random = np.random.default_rng(0)
    day, team, x = *random.integers(7, size=(2, 1000)), random.normal(size=1000)
    table = pd.DataFrame({"day": pd.Categorical(day), "team": pd.Categorical(team), "x": x})
    y = (day + team) % 2 ^ (random.random(1000) < 0.1)
    choice = mlfs.choose(mlfs.load(table.assign(y=y), "y"))
    assert choice.pairs == [("day", "team")]
    assert choice.score == pytest.approx(0.9, abs=0.03)


def test_a_column_of_rare_categories_is_not_counted_among_all():
    table = accounts(0, 60)[["age", "visits", *LABELS]]
    choice = mlfs.choose(
        mlfs.load(
            table.assign(batch=pd.Categorical(table.index * 7 % 19 + table.index // 38 * 100)),
            LABELS,
        )
    )
    assert (choice.n_features, choice.untried) == (2, {"batch": "categories"})


def test_insisting_and_forbidding():
    choice = mlfs.choose(small(), keep=["static1", "visits"], forbid="days, age")
    assert choice.features[:2] == ["static1", "visits"]
    assert "months" in choice.features
    assert choice.columns[0].serves == []
    assert {"days", "age"}.isdisjoint([*choice.curve["column"], *choice.stand_ins["months"]])


def test_costs_buy_the_cheaper_stand_in():
    choice = mlfs.choose(small(), costs={"days": 40, "minutes": 40, "age": 0}, margin=0.01)
    assert set(choice.features) == {"age", "months", "visits"}
    assert (choice.cost, choice.total_cost) == (2, 83)
    assert "at a cost of 2 out of 83" in choice_text.answer(choice)
    scores = [point.score for point in choice.frontier]
    assert scores == sorted(scores)
    assert scores[-1] == choice.curve["score"].max()


def test_the_choice_is_the_fewest_columns_within_the_margin():
    choice = mlfs.choose(small(), margin=0.06)
    curve = choice.curve
    assert len(choice.features) == curve["k"][curve["score"] >= curve["score"].max() - 0.06].min()
    assert len(choice.features) < curve["k"][curve["score"].idxmax()]


def test_limits_are_said_and_progress_only_rises():
    shares, data = [], small()
    with watching(shares.append):
        choice = mlfs.choose(data, max_k=1, sample=500)
    assert "stopped at 1: raise `max_k=`" in choice_text.doubts(choice)[0]
    notes = " ".join(choice.notes)
    assert "`max_k=`" in notes
    assert "sample of 500 rows" in notes
    assert np.diff(shares).min() > -1e-9
    assert shares[-1] == pytest.approx(1)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_all_columns_score_the_same_when_taken_in_blocks(form, monkeypatch):
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 12)) * (random.random((300, 12)) < 0.7)
    Y = 1.0 * (np.c_[X[:, 0] * X[:, 1], X[:, 2]] + 0.2 * random.normal(size=(300, 2)) > 0)
    Y[:60, 1] = np.nan
    train, test = mlfs.split(mlfs.load(form(X), Y))

    def scores():
        return estimate.on_given_test(train, test, Constraints(max_k=1)).scores[1]

    whole = scores()
    monkeypatch.setattr("mlfs.choosing.levels._VALUES_AT_ONCE", 1000)
    monkeypatch.setattr("mlfs.choosing.orders._MOST_TERMS", 20)
    assert scores() == pytest.approx(whole, abs=0.005)
    assert whole.min() > 0.8


def test_sparse_words_with_rare_labels_are_found():
    random = np.random.default_rng(0)
    X = random.random((400, 80)) < 0.04
    Y = np.c_[X[:, 3] | X[:, 50], X[:, 7] | X[:, 9], np.arange(400) < 2]
    choice = mlfs.choose(mlfs.load(sparse.csr_array(1.0 * X), Y))
    assert set(choice.features) == {"x3", "x50", "x7", "x9"}
    assert '"y2"' in choice.notes[0]


@pytest.mark.parametrize(
    "table",
    [
        {"x": range(12), "y": [0] * 6 + [1] * 6},
        {"x": [7] * 20, "gap": [np.nan] * 20, "y": [0, 1] * 10},
        {"x": [0, 1] * 10, "y": [0, 1] * 10},
        {
            "x": np.linspace(-1, 1, 40) * 1.7e308,
            "z": np.arange(40) // 2 * 1e300,
            "y": [0] * 20 + [1] * 20,
        },
    ],
    ids=["twelve rows", "constant columns", "only a leak", "vast numbers"],
)
def test_tiny_tables_get_an_answer_and_a_caution(table):
    choice = mlfs.choose(mlfs.load(pd.DataFrame(table), "y"))
    assert 0.5 <= choice.score <= 1
    assert any("scores are rough" in note for note in choice.notes)
    assert "nan" not in choice.to_json().lower()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"keep": "agee"}, 'Did you mean "age"'),
        ({"keep": "account"}, "no feature"),
        ({"keep": "age", "forbid": "age"}, "both"),
        ({"forbid": FEW[1:7]}, "no column to choose"),
        ({"keep": "age,days", "max_k": 1}, "from 2 up"),
        ({"costs": {"age": -1}}, "from 0 up"),
        ({"costs": {"age": np.nan}}, "from 0 up"),
        ({"costs": [1, 2]}, "dict"),
        ({"margin": 5}, "under 0.5"),
    ],
)
def test_bad_constraints_are_refused(arguments, message):
    with pytest.raises(mlfs.InputError, match=message):
        mlfs.choose(small(), **arguments)


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        ([0, 1] * 4, {}, "too few"),
        ([0] * 18 + [1] * 2, {}, "none can be learnt"),
        ([0, 1] * 10, {"groups": "site"}, "takes 3 groups"),
    ],
)
def test_data_that_cannot_check_a_choice_is_refused(y, options, message):
    table = pd.DataFrame({"x": np.sqrt(range(len(y))), "site": np.arange(len(y)) > 3, "y": y})
    with pytest.raises(mlfs.InputError, match=message):
        mlfs.choose(mlfs.load(table, "y", **options))
