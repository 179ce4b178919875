"""What a name says about its file or variable: train or test, features or labels, which copy."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

_ROLES = {
    **dict.fromkeys(["train", "training", "trainset", "tra", "trn", "tr"], "train"),
    **dict.fromkeys(["test", "testing", "testset", "tst", "te", "holdout"], "test"),
    **dict.fromkeys(["validation", "valid", "val", "dev"], "validation"),
}
_LONG_ROLES = "|".join(word for word in _ROLES if len(word) > 4 or word == "test")
_ANY_ROLE = "|".join(_ROLES)
# A word starts after a separator or a digit, as in KEEL's 5-1tra, or at a capital: yeastTrain.
_BEFORE = r"(?:^|[-_. ]|(?<=\d)|(?-i:(?<=[a-z])(?=[A-Z][a-z])|(?<=^[XY])(?=[tv])))"
_ROLE_AT_END = re.compile(rf"{_BEFORE}({_ANY_ROLE})(?:[-_ ]?set)?(?=[-_]?\d{{0,2}}$)", re.I)
_ROLE_AT_START = re.compile(rf"^({_LONG_ROLES}|trn|tst)(?:[-_. ]|(?-i:(?<=[a-z])(?=[A-Z])))", re.I)
_PART = re.compile(r"(?:^|[-_. ])(?:(y|labels?|targets?|tags)|x|features?|data)$", re.I)
_COPY = re.compile(r"[-_. ](?:(sparse)|dense)(?=$|[-_. ])", re.I)


class Use(NamedTuple):
    """`role` is train, test, validation or all. `base` is the rest of the name."""

    base: str
    role: str
    is_labels: bool


def use_of(name: str) -> Use:
    """
    >>> use_of("yeastTrain-10"), use_of("y_test")
    (Use(base='yeast-10', role='train', is_labels=False), Use(base='', role='test', is_labels=True))
    """
    base, role, is_labels = _COPY.sub("", name), "all", False
    # The words come in either order: X_train, train_labels.
    for _ in range(2):
        if role == "all" and (found := _ROLE_AT_END.search(base) or _ROLE_AT_START.search(base)):
            base, role = _without(found), _ROLES[found[1].lower()]
        elif found := _PART.search(base):
            base, is_labels = base[: found.start()], is_labels or bool(found[1])
    return Use(base, role, is_labels)


def without_role(name: str) -> str:
    return (_without(found) if (found := _ROLE_AT_END.search(name)) else name).lstrip("-_")


def _without(word: re.Match[str]) -> str:
    """A fold's number stays apart from the name: Arts1-train2 is of Arts1-2."""
    before, after = word.string[: word.start()], word.string[word.end() :]
    return f"{before}-{after}" if before and after.isdecimal() else before + after


def is_sparse_copy(name: str) -> bool:
    return bool((found := _COPY.search(name)) and found[1])


def is_role(word: str) -> bool:
    return bool(re.fullmatch(_LONG_ROLES + "|val", word, re.I))


def with_folder_role(path: PurePosixPath) -> PurePosixPath:
    """A folder named for a role is part of its files' names.

    >>> str(with_folder_role(PurePosixPath("songs/train/X.csv")))
    'songs/train-X.csv'
    """
    if not is_role(path.parent.name):
        return path
    is_said = use_of(path.name.partition(".")[0]).role != "all"
    return path.parent.with_name(path.name if is_said else f"{path.parent.name}-{path.name}")
