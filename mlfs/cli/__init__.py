"""The `mlfs` command."""

import argparse
import os
import sys
from collections.abc import Sequence

from mlfs import __version__
from mlfs.cli import app, compare, fetch, info, methods, reproduce, select, significance
from mlfs.cli.common import notice
from mlfs.errors import InputError

_COMMANDS = (app, info, select, compare, significance, methods, fetch, reproduce)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("mlfs", description="Multi-label feature selection.")
    parser.add_argument("--version", action="version", version=f"mlfs {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in _COMMANDS:
        subparser = commands.add_parser(
            command.__name__.rpartition(".")[2],
            help=command.__doc__,
            description=command.__doc__,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    options = parser.parse_args(arguments)
    try:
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
