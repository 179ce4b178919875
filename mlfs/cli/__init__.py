"""The `mlfs` command. Only the command that is asked for is imported."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from mlfs import __version__
from mlfs.cli.terminal import notice
from mlfs.errors import InputError

_COMMANDS = {
    "app": "open the dashboard",
    "info": "describe a data set",
    "choose": "find the fewest columns to keep, and what that costs",
    "apply": "keep the chosen columns of a new file",
    "select": "rank features with one method",
    "explain": "write a selection, step by step, as one HTML file",
    "compare": "compare methods on data sets",
    "run": "run the comparison that a study.toml describes",
    "significance": "test whether methods differ over data sets",
    "methods": "list the methods",
    "fetch": "download benchmark sets",
    "reproduce": "run the WFRFS paper's experiment",
}


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected on Windows it would be cp1252, which lacks most of the names in the world.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        options = _parser(words[0] if words else "").parse_args(words)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: notice(str(message))
            options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        notice(f"mlfs: {error}")
        return 2
    except KeyboardInterrupt:
        notice("Stopped. The same command goes on from what was saved.")
        return 130
    return 0


def _parser(wanted: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("mlfs", description="Multi-label feature selection.")
    parser.add_argument("--version", action="version", version=f"mlfs {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        subparser = commands.add_parser(
            name,
            help=summary,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        if name == wanted:
            command = import_module(f"{__name__}.{name}")
            subparser.description = command.__doc__
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    return parser
