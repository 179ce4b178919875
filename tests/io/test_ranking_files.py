import pandas as pd
import pytest

import mlfs

BEST_THREE = ["frost", "rain forecast", "weekend"]


@pytest.mark.parametrize(
    "text",
    [
        "frost\nRain Forecast\nweekend\n",
        "feature\nfrost\nrain forecast\nweekend\n",
        "3,0,4\n",
        "4\n1\n5\n",
        "4.0000000e+00 1.0000000e+00 5.0000000e+00\n",
        "My ranking\n\nindex\n3\n0\n4\n",
        "rank;feature;score\n2;rain forecast;0,2\n1;frost;0,5\n3;weekend;0,1\n",
        "feature,ranking\nrain forecast,2\nweekend,3\nfrost,1\n",
        pd.Series([3, 0, 4]).to_csv(),
        pd.Series([3, 0, 4]).to_csv(index=False),
        pd.Series(BEST_THREE).to_csv(),
        pd.Series(BEST_THREE, [7, 2, 5], name="feature").to_csv(),
        pd.Series(BEST_THREE).to_csv(index=False),
        pd.Series([0.5, 0.2, 0.1], BEST_THREE).to_csv(),
        pd.Series([1, 2, 3], BEST_THREE, name="rank").iloc[::-1].to_csv(),
        "# By me\n# Today\nset,feature\n" + "".join(f"teaching,{name}\n" for name in BEST_THREE),
        "dataset,index\nother,1\nteaching,3\nteaching,0\nteaching,4\n",
    ],
)
def test_a_ranking_made_elsewhere(text, write):
    assert mlfs.read_ranking(write("mine.csv", text)).indices_for(
        mlfs.load("teaching")
    ).tolist() == [3, 0, 4]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2\n1\n3\n", "--index-base"),
        ("0\n9\n", "from 0 to 4"),
        ("0\n2\n2\n", "twice"),
        (pd.Series([0.1, 0.5, 0.2], BEST_THREE).to_csv(), "Add a rank column"),
        ("feature,score\nfrost,1\nweekend,2\n", "Add a rank column"),
        ("frosty\n", "Did you mean"),
        ("dataset,feature,rank\nteaching,frost,1\n,weekend,2\n", "line 3: the data set is missing"),
        ("rank\n1\n2\n", "no features"),
    ],
)
def test_a_doubtful_ranking_is_refused(text, message, write, cli, tmp_path):
    assert message in cli(
        "compare", "teaching", "--ranking", write("mine.csv", text), "--out", tmp_path, status=2
    )


def test_two_spellings_of_one_set_in_a_dictionary_are_refused():
    with pytest.raises(mlfs.InputError, match='both "Scene" and "scene "'):
        mlfs.Ranking("mine", {"Scene": [0, 1], "scene ": [1, 0]})


def test_a_sets_name_in_another_letter_case_is_the_same_set(write):
    path = write("mine.csv", "dataset,feature\nTeaching,weekend\nteaching,frost\n")
    assert mlfs.read_ranking(path).indices_for(mlfs.load("teaching")).tolist() == [4, 3]
