"""The dashboard: streamlit run app.py"""

from mlfs.ui.frame import run_app

run_app()
