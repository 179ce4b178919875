"""What the headings and cells of a table of scores mean, as papers and scripts write them."""

import re

import numpy as np
import pandas as pd

from mlfs.data.words import is_missing, plain_name

# Of two headings for one role, the earlier here wins.
_HEADINGS = {
    "dataset": ("dataset", "data", "set", "problem", "benchmark", "task", "database", "corpus"),
    "method": (
        "method", "algorithm", "selector", "model", "estimator", "classifier", "learner",
        "approach", "technique", "system", "framework", "algo", "alg",
    ),
    "metric": ("metric", "measure"),
    "value": ("mean", "value", "score", "result"),
    "repeat": (
        "k", "fold", "run", "repeat", "repetition", "rep", "seed", "randomstate", "split",
        "iteration", "iter", "trial", "resample", "cv", "cvfold", "outerfold",
    ),
}  # fmt: skip
_AFTER_HEADING = ("", "s", "name", "names", "id", "no", "number")

_AVERAGE = r"(avg|ave|average|overall|total)"
_REFERENCE = re.compile(r"all features|no features|constant answer")
_MEASURE = re.compile(
    r"(.* )?(acc(uracy)?|auc|f1|precision|recall|loss|error|r?mse|score|result|value"
    r"|(run)?time|duration|seconds)( .*)?"
)
_TIME = re.compile(r"((run|fit|cpu|wall) ?)?time( s)?|duration|seconds")
_RESAMPLE = re.compile(rf"(column|{'|'.join(_HEADINGS['repeat'])})? ?\d+")
_SUMMARY = re.compile(
    rf"({_AVERAGE}|mean|median|friedman|sum of) ?rank(s|ing)?|{_AVERAGE}( score| value)?"
    r"|(.* )?(wins? ?((ties?|draws?) ?)?loss(es)?|w [td] l)( .*)?|wins|losses|p values?"
)
_STATISTICS = {
    "mean": "mean", "median": "median", "sum": "sum",
    "max": "max", "best": "max", "min": "min", "worst": "min",
}  # fmt: skip
_RANK = re.compile(r"rank(s|ing)?")
_SPREAD = re.compile(r"(.* )?(std|stdev|stddev|std dev|standard deviation|stderr)( .*)?")
_SHORT_SPREAD = re.compile(r"(.* )?(sd|se|sem|var|ci)")
_ABOUT_DATA = re.compile(r"(label ?)?(cardinality|density)|lcard|lden|imbalance( ratio)?")
_COUNT = re.compile(
    r"((n|no|num|number)( of)? ?)?(size|instances?|samples?|examples?|rows|features?|attributes?"
    r"|labels?|classes|dim(ension)?s?|train|test|year)|[ndmlq]"
)

_FAILURE = re.compile(
    r"oom|oot|dnf|dnc|dnr|tle|mle|t/?o|o/?m|n/?r|time ?out|timed out|out of (memory|time)"
    r"|fail(ed|ure)?|err(or)?|crash(ed)?|none|x|[-–—/×✗*†]+|> ?\d+ ?[a-z]+|\([\d.,]+\)",
    re.I,
)
# After a score: its spread or rank, or a mark of significance. Before it: emphasis.
_MARKS = r"*•◦○●∘°†‡§↑↓⇑⇓▲▼△▽≈~=⊕⊖⊙ᵃᵇᶜ"
_DECORATION = re.compile(
    rf"\s*(±|\+/?-|\$?\\pm|(?<=[\d%{_MARKS}}}])\s*[(\[]).*|(?<=[\d%])([\s{_MARKS}+\-−}}$]|\sv\b)+$"
    rf"|^([\s{_MARKS}$]|\\(text|math)bf{{)+(?=[-−+.\d])"
)
_NUMERAL = re.compile(r"[^\w]*\d[\d\s.,'’%]*(e[-+]?\d+)?[^\w]*|[-+]?inf(inity)?", re.I)


def headed(names: list[str], role: str) -> list[str]:
    """The names that could head this role, the likeliest first."""
    wanted = [heading + end for heading in _HEADINGS[role] for end in _AFTER_HEADING]
    # A corner such as "Method / Data set" names its own column first.
    plain = {name: plain_name(re.split(r"[/\\]", name)[0]) for name in names}
    found = [name for name in names if plain[name] in wanted]
    return sorted(found, key=lambda name: wanted.index(plain[name]))


def is_failure(cell: str) -> bool:
    """A word for a run that gave no score, such as OOM, or a score in brackets: not ranked."""
    return not is_missing(cell) and _FAILURE.fullmatch(cell) is not None


def bare(cell: str) -> str:
    """A score without its spread, rank or marks.

    >>> [bare(cell) for cell in ["0.38 ± 0.09", "0.750•", "**0.81** (1)", "75% v"]]
    ['0.38', '0.750', '0.81', '75%']
    """
    # An unchanged cell is handed back as it came, since a workbook's knows its decimal mark.
    while (shorter := _DECORATION.sub("", cell)) != cell:
        cell = shorter
    return cell


def is_words(cells: pd.Series) -> bool:
    """Most cells are neither scores nor failures. One word among numbers is a mistake to report."""
    if pd.api.types.is_numeric_dtype(cells):
        return False
    counts = {c: n for c, n in cells.value_counts().items() if not is_missing(c)}
    words = sum(n for c, n in counts.items() if not (_NUMERAL.fullmatch(bare(c)) or is_failure(c)))
    has_scores = any(character.isdigit() for cell in counts for character in cell)
    # Alone, x or "-" is a name or a mark, and only a word such as OOM is a failure.
    return 2 * words > sum(counts.values()) or (
        bool(counts) and not has_scores and min(map(len, counts)) == 1
    )


def are_measures(names: list[str]) -> bool:
    return 2 * sum(_MEASURE.fullmatch(_spaced(name)) is not None for name in names) > len(names)


def are_resamples(names: list[str]) -> bool:
    return bool(names) and all(_RESAMPLE.fullmatch(_spaced(name)) for name in names)


def why_no_name(name: str, role: str | None) -> str:
    """Nothing is called "Avg. rank", and no data set Mean or Ranking, though a method may be."""
    words = _spaced(name)
    if _SPREAD.fullmatch(words):
        return "is a spread"
    if _REFERENCE.fullmatch(words):
        return "is a reference line"
    is_statistic = role == "dataset" and (words in _STATISTICS or _RANK.fullmatch(words))
    return "sums up the others" if is_statistic or _SUMMARY.fullmatch(words) else ""


def is_time(name: str) -> bool:
    return _TIME.fullmatch(_spaced(name)) is not None


def is_spread(name: str) -> bool:
    return any(pattern.fullmatch(_spaced(name)) for pattern in (_SPREAD, _SHORT_SPREAD))


def what_else(scores: pd.DataFrame) -> dict[str, str]:
    """The columns of a wide table that hold something other than scores, and what that is.

    A name alone is no proof: Mean is also a way to impute, and RF-SD may be a method.
    """
    doubtful = [
        name
        for name in scores.columns
        if why_no_name(name, "dataset")
        or any(p.fullmatch(_spaced(name)) for p in (_SHORT_SPREAD, _ABOUT_DATA, _COUNT))
    ]
    plain = scores.drop(columns=doubtful)
    fractions = plain[[name for name in plain if not _is_whole(plain[name])]]
    counts = [name for name in plain if _is_count_beside(plain[name], fractions)]
    plain = plain.drop(columns=counts)
    found = {name: _what_it_is(name, scores[name], plain, scores.shape) for name in doubtful}
    found |= dict.fromkeys(counts, "describes the data")
    return {name: found[name] for name in scores.columns if found.get(name)}


def _what_it_is(name: str, values: pd.Series, plain: pd.DataFrame, shape: tuple[int, int]) -> str:
    words = _spaced(name)
    if _ABOUT_DATA.fullmatch(words):
        return "describes the data"
    if plain.count().sum() == 0 or values.count() == 0:
        return ""
    is_on_scale = values.between(plain.min(axis=None) / 2, plain.max(axis=None) * 2).any()
    if _COUNT.fullmatch(words):
        is_count = _is_whole(values) and not (is_on_scale and _is_whole(plain.stack()))
        return "describes the data" if is_count else ""
    if _SHORT_SPREAD.fullmatch(words):
        return "is a spread" if values.median() < plain.abs().median(axis=None) / 2 else ""
    if _RANK.fullmatch(words):
        are_ranks = values.dropna().between(1, max(shape)).all()
        return "holds ranks" if are_ranks and (_is_whole(2 * values) or not is_on_scale) else ""
    # Equal as printed, where each score may have been rounded by half of its last digit.
    slack = next((10.0**-n for n in range(8) if _is_whole(values * 10**n)), 1e-8)
    slack *= plain.shape[1] if words == "sum" else 1
    kinds = ["max", "min"] if words in ("best", "worst") else [_STATISTICS.get(words, "mean")]
    sums_up = any((plain.agg(kind, axis=1) - values).abs().max() <= slack for kind in kinds)
    return "sums up the others" if sums_up and plain.shape[1] > 1 else ""


def _is_count_beside(values: pd.Series, fractions: pd.DataFrame) -> bool:
    """Whole numbers far above the scores, such as a set's size beside accuracies."""
    if fractions.shape[1] < 2 or not _is_whole(values):
        return False
    highest = fractions.max(axis=None)
    return bool(values.min() > highest and values.median() > 2 * highest)


def _is_whole(values: pd.Series) -> bool:
    present = values.dropna().to_numpy(float)
    return bool(np.allclose(present, np.rint(present), rtol=0, atol=1e-6))


def _spaced(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))
