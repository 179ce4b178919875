"""The dashboard: streamlit run app.py"""

import streamlit as st

from mlfs.ui.frame import run_app
from mlfs.ui.server import MIDDLEWARE, upkeep


def main() -> None:
    """Streamlit looks for the app's files beside this function."""
    run_app()


app = st.App(main, middleware=MIDDLEWARE, lifespan=upkeep)
