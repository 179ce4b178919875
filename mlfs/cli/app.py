"""Open the dashboard."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

import mlfs
from mlfs.errors import InputError
from mlfs.locations import APP_FOLDER


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="the port (8501, or the next one free)")
    parser.add_argument("--data", type=Path, metavar="DIR", help="list the data sets under DIR")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (loopback)")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--results", type=Path, metavar="DIR", help="open this results folder")
    parser.add_argument(
        "--plugin",
        type=Path,
        action="append",
        default=[],
        metavar="FILE.py",
        help="run this file, and add its selector classes as methods, named in lower case",
    )


def run(options: argparse.Namespace) -> None:
    if options.data:
        if not options.data.is_dir():
            raise InputError(
                f"{options.data} is not a folder. Give the folder that holds your data sets."
            )
        os.environ["MLFS_DATA"] = str(options.data)
    # Both are tried here, so that a fault shows in the terminal and not on a page.
    for plugin in options.plugin:
        mlfs.load_plugin(plugin)
    os.environ["MLFS_PLUGINS"] = os.pathsep.join(str(path.resolve()) for path in options.plugin)
    if options.results:
        mlfs.load_results(options.results)
        os.environ["MLFS_RESULTS"] = str(options.results.resolve())
    if options.port is not None and not 0 < options.port < 2**16:
        raise InputError(f"The port must be from 1 to 65535, not {options.port}.")
    # Flags win over a user's own Streamlit settings, which might open the server to the network.
    flags = [f"--server.address={options.host}", "--browser.gatherUsageStats=false"]
    flags += [f"--server.port={options.port}"] if options.port else []
    flags += ["--server.headless=true"] if options.no_browser else []
    flags += _allowed_hosts(options.host)
    # With a heap for each thread, glibc keeps most of the memory that visitors leave behind.
    os.environ.setdefault("MALLOC_ARENA_MAX", "1")
    script = str(APP_FOLDER / "app.py")
    command = [sys.executable, "-m", "streamlit", "run", script, *flags]
    if os.name == "posix":
        os.execv(sys.executable, command)
    # Windows cannot replace a process.
    sys.exit(subprocess.call(command))


def _allowed_hosts(host: str) -> list[str]:
    """.streamlit/config.toml admits the usual loopback names only, against DNS rebinding."""
    if host in ("127.0.0.1", "localhost", "::1") or "STREAMLIT_SERVER_ALLOWED_HOSTS" in os.environ:
        return []
    return [f"--server.allowedHosts={host if host.startswith('127.') else '*'}"]
