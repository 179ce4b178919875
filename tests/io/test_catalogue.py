"""The real download code, against a server on loopback."""

import csv
import hashlib
import os
import stat
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from types import SimpleNamespace

import pytest
from app_driver import button, open_page, text_of
from made_up import awkward_set, contents

import mlfs
from mlfs.io import catalogue, downloading
from mlfs.io.grouping import groups_in
from mlfs.io.writing import files_of


@pytest.fixture
def server(monkeypatch):
    files = files_of(awkward_set(0), "arff")
    state = SimpleNamespace(requests=0, status=200, pieces=lambda content: [content])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests += 1
            content = files[self.path.removeprefix("/songs/")]
            self.send_response(state.status)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            with suppress(ConnectionError):
                for piece in state.pieces(content):
                    self.wfile.write(piece)

    remote = [
        catalogue.RemoteFile(
            name, f"http://127.0.0.1:9/{name}", len(content), hashlib.sha256(content).hexdigest()
        )
        for name, content in files.items()
    ]
    state.entry = catalogue.Entry("songs", "Made up for this test.", tuple(remote))
    monkeypatch.setattr(catalogue, "entries", lambda: {"songs": state.entry})
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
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


def byte_by_byte(content, pause):
    for at in range(len(content)):
        time.sleep(pause)
        yield content[at : at + 1]


@pytest.mark.parametrize(
    ("cause", "status", "pieces"),
    [
        ("the connection broke off", 200, lambda content: [content[:50]]),
        ("its checksum is wrong", 200, lambda content: [content.upper()]),
        ("the server answered 404 Not Found", 404, lambda _: []),
        ("it is arriving too slowly", 200, lambda content: byte_by_byte(content, 0.01)),
        ("the server did not answer in time", 200, lambda content: byte_by_byte(content, 5)),
    ],
    ids=["cut", "corrupt", "absent", "trickle", "stalled"],
)
def test_a_bad_download_says_why_and_leaves_nothing(
    cause, status, pieces, server, cli, monkeypatch
):
    if "slowly" in cause:
        # A clock of its own, or a hiccup of the machine would count as no answer.
        monkeypatch.setattr(downloading, "time", SimpleNamespace(monotonic=count().__next__))
    if "in time" in cause:
        monkeypatch.setattr(downloading, "PATIENCE_SECONDS", 1)
    server.status, server.pieces = status, pieces
    assert f"could not be downloaded: {cause}." in cli("fetch", "songs", status=2)
    assert list(server.entry.folder.iterdir()) == []


def test_a_download_stops_at_the_size_that_is_expected(server):
    with pytest.raises(downloading.DownloadError, match="another file"):
        downloading.download(os.environ["MLFS_MIRROR"] + "songs/songs.xml", 10, print)


def test_a_mirror_that_is_no_address_is_named(server, cli, monkeypatch):
    monkeypatch.setenv("MLFS_MIRROR", "sets")
    message = cli("fetch", "songs", status=2)
    assert "not a valid http" in message and "MLFS_MIRROR (sets)" in message


def test_downloads_are_as_readable_as_any_new_file(server, write):
    modes = {stat.S_IMODE(path.stat().st_mode) for path in mlfs.fetch("songs").iterdir()}
    assert modes == {stat.S_IMODE(write("any", "").stat().st_mode)}


def test_nothing_is_downloaded_that_cannot_be_kept(server, cli, write, monkeypatch):
    monkeypatch.setenv("MLFS_CACHE", str(write("a file", "")))
    assert "Set MLFS_CACHE" in cli("fetch", "songs", status=2) and server.requests == 0


@pytest.mark.parametrize("command", ["fetch", "info"])
def test_a_withdrawn_set_says_why(command, cli):
    assert "test rows are its training rows" in cli(command, "Hierarchical", status=2)


def test_a_damaged_cached_file_is_fetched_again(server):
    (mlfs.fetch("songs") / "songs.xml").write_text("damaged")
    assert mlfs.load("songs").n_labels == 4 and server.requests == 4


def test_the_data_page_downloads_and_chooses_a_set(server):
    app = open_page("data")
    button(app, "Download").click().run()
    assert app.selectbox(key="data").value == "songs" and "**90** rows" in text_of(app)


def test_offline_the_message_says_which_files_to_put_where(cli):
    message = cli("fetch", "emotions", status=2)
    entry = catalogue.entries()["emotions"]
    assert "no connection to the server" in message
    assert str(entry.folder) in message and all(file.url in message for file in entry.files)


def test_the_catalogue_describes_the_reference_files(shared):
    with (shared / "data/sources.csv").open() as listing:
        expected = {
            (
                row["dataset"],
                int(row["bytes"]),
                row["sha256"],
                f"https://raw.githubusercontent.com/{row['github_repository']}/{row['commit']}/{row['path']}",
            )
            for row in csv.DictReader(listing)
            if row["dataset"] != "hierarchical"
        }
    entries = catalogue.entries().values()
    assert {(e.name, f.size, f.sha256, f.url) for e in entries for f in e.files} == expected


def test_each_sets_files_are_found_as_one_set(write):
    for entry in catalogue.entries().values():
        paths = [write(f"{entry.name}/{file.name}", "x") for file in entry.files]
        (group,) = groups_in(paths[0].parent)
        assert group.name == entry.name
