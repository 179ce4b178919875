"""Choose or upload a data set, see how it was read, and correct that."""

import streamlit as st

from mlfs.data.dataset import Dataset
from mlfs.ui import library, parts
from mlfs.ui.data import overview, uploads
from mlfs.ui.data.reading_view import as_used, read

st.title("Data", anchor=False)
choosing, adding = st.columns([2, 3], gap="large")
# Adding comes first, because a new set changes the choice.
upload_tab, catalogue_tab = adding.tabs(["Upload your own", "Download a benchmark set"])
with upload_tab:
    uploads.uploader()
with catalogue_tab:
    uploads.catalogue_downloader()
with choosing:
    name = library.picker()
    view = library.view_of(name)
    data = read(view.source, view.options)
    # The question about a new file needs the room more than the earlier set does.
    if isinstance(data, Dataset) and not uploads.has_new_set_waiting():
        overview.summary(as_used(data), name)
with st.container():
    uploads.waiting_uploads()
st.subheader(f"How {parts.bold(name)} was read", anchor=False)
view.draw()
if isinstance(data, Dataset):
    overview.advice(data, name)
