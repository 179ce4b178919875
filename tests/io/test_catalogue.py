"""The real download code, against a server on loopback."""

import csv
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
from app_driver import button, open_page
from made_up import awkward_set, contents

import mlfs
from mlfs.io import catalogue
from mlfs.io.writing import files_of


@pytest.fixture
def server(monkeypatch):
    files = files_of(awkward_set(0), "arff")
    state = SimpleNamespace(requests=0, spoil=lambda content: content)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests += 1
            content = files[self.path.removeprefix("/songs/")]
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(state.spoil(content))

    remote = [
        catalogue.RemoteFile(
            name, f"http://127.0.0.1:9/{name}", len(content), hashlib.sha256(content).hexdigest()
        )
        for name, content in files.items()
    ]
    state.entry = catalogue.Entry("songs", "Made up for this test.", tuple(remote))
    monkeypatch.setattr(catalogue, "entries", lambda: {"songs": state.entry})
    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        monkeypatch.setenv("MLFS_MIRROR", f"http://127.0.0.1:{http.server_port}/")
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield state
        http.shutdown()


def test_once_cached_no_network_is_needed(server, cli):
    reports = []
    mlfs.fetch("songs", progress=lambda *both: reports.append(both))
    assert reports[-1] == (server.entry.size,) * 2 and reports == sorted(reports)
    assert cli("fetch", "Songs").strip() == str(server.entry.folder)
    data = mlfs.load("songs")
    assert contents(data) == contents(awkward_set(0)) and data.description == server.entry.credit
    assert server.requests == 3


@pytest.mark.parametrize(
    "spoil", [lambda content: content[:50], bytes.upper], ids=["cut", "corrupt"]
)
def test_a_bad_download_leaves_nothing(spoil, server, cli):
    server.spoil = spoil
    assert "could not be downloaded" in cli("fetch", "songs", status=2)
    assert list(server.entry.folder.iterdir()) == []


def test_a_damaged_cached_file_is_fetched_again(server):
    (mlfs.fetch("songs") / "songs.xml").write_text("damaged")
    assert mlfs.load("songs").n_labels == 4 and server.requests == 4


def test_the_data_page_downloads_and_chooses_a_set(server):
    app = open_page("data")
    button(app, "Download").click().run()
    assert app.selectbox(key="data").value == "songs" and app.metric[0].value == "90"


def test_offline_the_message_says_which_files_to_put_where(cli):
    message = cli("fetch", "emotions", status=2)
    entry = catalogue.entries()["emotions"]
    assert str(entry.folder) in message and all(file.url in message for file in entry.files)


def test_the_catalogue_describes_the_reference_files(shared):
    with (shared / "data/sources.csv").open() as listing:
        expected = {
            (
                row["dataset"],
                row["file"].rpartition("/")[2],
                int(row["bytes"]),
                row["sha256"],
                f"https://raw.githubusercontent.com/{row['github_repository']}/{row['commit']}/{row['path']}",
            )
            for row in csv.DictReader(listing)
        }
    entries = catalogue.entries().values()
    assert {(e.name, f.name, f.size, f.sha256, f.url) for e in entries for f in e.files} == expected
