"""The Explore page's picture and panel, as HTML."""

from collections.abc import Callable

import pandas as pd

from mlfs.errors import InputError, with_controls
from mlfs.escaping import for_file_name, spreadsheet_csv
from mlfs.exploration.feature_bins import bins_of, pointing
from mlfs.exploration.findings import Findings
from mlfs.exploration.picture import Marks, Picture, templates
from mlfs.information.bin_names import value_name
from mlfs.selection.registry import METHODS, title_of
from mlfs.ui.exploring.looking import TABS, Looking

Picker = Callable[[str, int], list[int]]
_PARTS = {"picture": "picture", "tabs": "tabs", "view": "views"}


def parts_of(found: Findings, at: Looking, picks: Picker, notices: list[str]) -> dict[str, str]:
    own, k = list(at.set), at.k or found.usual_k
    marks = usual = [Marks("WFRFS", found.wfrfs[:k])]
    if own or at.view == "set":
        marks = [Marks("WFRFS", found.wfrfs[: len(own)]), Marks("Your set", own)]
    if at.view == "methods" or (at.marks == "methods" and at.view != "set"):
        try:
            marks = [Marks(title_of(name), picks(name, k)) for name in (at.method, at.versus)]
        except InputError as error:
            marks, notices = usual, [*notices, str(error)]
    subjects = {"label": at.label, "feature": at.feature, "find": at.find or None}
    own_names = {"feature": [found.data.feature_names[one] for one in own]}
    names = {
        "found": found,
        "picture": Picture(found, marks, at.label, at.feature),
        "at": at,
        "own": own,
        "k": k,
        "shown": "overview" if subjects.get(at.view, at.view) is None else at.view,
        "tabs": TABS,
        "notices": list(map(with_controls, notices)),
        "methods": {name: title_of(name) for name in (*METHODS, at.method, at.versus)},
        "file": lambda: spreadsheet_csv(pd.DataFrame(own_names)).decode(),
        "file_name": f"{for_file_name(found.data.name)}-set.csv",
        "bins_of": bins_of,
        "pointing": pointing,
        "value_name": value_name,
    }
    environment = templates(__package__)
    return {
        part: environment.get_template(f"{name}.html.jinja").render(names)
        for part, name in _PARTS.items()
    }
