"""A study as a job."""

from typing import NamedTuple

from mlfs.evaluation import warm_up
from mlfs.study.results import Results
from mlfs.study.runner import Progress, Runner
from mlfs.study.store import shared_store
from mlfs.study.study import Study
from mlfs.ui import jobs
from mlfs.ui.jobs import Job
from mlfs.ui.memory import by_content
from mlfs.ui.turns import CORES_FOR_LONG_WORK


class Snapshot(NamedTuple):
    """What is finished of a study."""

    results: Results
    progress: Progress

    @classmethod
    def of(cls, runner: Runner) -> "Snapshot":
        return cls(runner.results(), runner.progress)


def start_study(study: Study, follower: tuple[str, str], again: bool) -> Job[Snapshot]:
    store = shared_store()

    def work() -> Snapshot:
        runner, job = Runner(study), jobs.current_job()
        job.gauge, job.on_stop = lambda: runner.progress, runner.cancel

        runner.run(
            store,
            CORES_FOR_LONG_WORK,
            report=lambda _: job.publish(Snapshot.of(runner)),
            # Compiling here would stall every page, and could not be cancelled.
            before_cell=lambda: job.give_way(until=warm_up.kernels_ready),
            drafts=True,
        )
        return Snapshot.of(runner)

    return jobs.start(by_content((study, study.datasets)), work, study.seconds, follower, again)


def snapshot_of(job: Job[Snapshot], study: Study) -> Snapshot:
    return job.result or Snapshot.of(Runner(study))
