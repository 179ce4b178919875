"""A step in the app."""

import logging
import os
from pathlib import Path

import numpy as np
from streamlit.testing.v1 import AppTest

from benchmarks.timing import print_ratio, seconds
from mlfs.locations import APP_FOLDER


def run(folder: Path) -> None:
    logging.disable(logging.WARNING)
    os.environ["MLFS_DATA"] = str(folder)

    def step_time(name: str) -> float:
        app = AppTest.from_file(str(APP_FOLDER / "app.py"), default_timeout=120).run()
        app.session_state["data"] = name
        last = int(app.switch_page("pages/step.py").run().slider(key="step").max)
        steps = iter(np.random.default_rng(0).integers(1, last, 99).tolist())
        taken = seconds(lambda: app.slider(key="step").set_value(next(steps)).run())
        assert app.selectbox(key="data").value == name and not app.exception
        return taken

    teaching = step_time("teaching")
    for name in "social", "medical", "bibtex":
        print_ratio(
            f"a step on {name}, against the teaching set", step_time(name), teaching, "0.5x"
        )
