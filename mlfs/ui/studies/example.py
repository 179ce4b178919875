"""The comparison that Compare and Significance open on. Every visitor shares it."""

from functools import cache

from mlfs.evaluation import warm_up
from mlfs.io.samples import BY_HAND, samples
from mlfs.selection.built_in import PRESETS
from mlfs.study.settings import Settings
from mlfs.study.study import Study
from mlfs.ui.jobs import Job
from mlfs.ui.sources import shared_source
from mlfs.ui.studies.study_job import Snapshot, start_study

METHODS = list(PRESETS["Quick look"])


def example_sets() -> list[str]:
    return [name for name in samples() if name not in BY_HAND]


@cache
def example_study() -> Study:
    sets = [shared_source(name, name).read() for name in example_sets()]
    return Study.of(sets, METHODS, Settings())


def worked_example() -> Job[Snapshot]:
    return start_study(example_study(), ("the server", "example"), again=False)


def get_ready() -> None:
    """Use the time in which the first page is read."""
    warm_up.kernels_ready()
    worked_example()
