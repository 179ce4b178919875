"""Download benchmark sets into the cache folder; with no name, list them."""

import argparse

from mlfs.cli.common import download
from mlfs.io import catalogue


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "MLFS_CACHE moves the cache folder; MLFS_MIRROR names a server to download from."
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="catalogue sets, or all")


def run(options: argparse.Namespace) -> None:
    if not options.names:
        for entry in catalogue.entries().values():
            state = "cached" if entry.is_cached else f"{entry.size / 1e6:.1f} MB"
            print(f"{entry.name:<14}{state:>8}  {entry.credit}")
    names = catalogue.entries() if options.names == ["all"] else options.names
    for entry in [catalogue.entry_named(name) for name in names]:
        print(download(entry))
