"""What app.py draws, for Streamlit's test runner, which has no server."""

from mlfs.ui.frame import run_app

if __name__ == "__main__":
    run_app()
