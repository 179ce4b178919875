"""What app.py draws, for Streamlit's test runner, which has no server."""

from mlfs.ui.frame import run_app

run_app()
