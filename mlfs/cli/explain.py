"""Write a greedy selection, step by step, as one HTML file that works offline."""

import argparse
from pathlib import Path

from mlfs.cli import common
from mlfs.cli.select import forced_of
from mlfs.cli.terminal import notice, showing_progress
from mlfs.errors import InputError
from mlfs.explanation.explaining import explain
from mlfs.progress import stage
from mlfs.selection.registry import caveats_of, greedy_methods


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"methods: {', '.join(greedy_methods())}"
    parser.add_argument("data", metavar="DATA", help=common.DATA_HELP)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.html", help="the page")
    parser.add_argument(
        "--method", default="wfrfs", metavar="NAME", help="with any options: wfrfs:focus=8 (wfrfs)"
    )
    parser.add_argument("--versus", metavar="NAME", help="a second method, shown side by side")
    parser.add_argument(
        "-k",
        type=common.count_or_share,
        help="how many steps, up to 400: 12 or 20%% (20%%, or 20 if that is more)",
    )
    parser.add_argument(
        "--force",
        action="append",
        default=[],
        metavar="[RANK=]FEATURE",
        help="pick this feature, given by name or index",
    )
    common.add_binning_arguments(parser)
    parser.set_defaults(bins=None, strategy=None)
    common.add_plugin_argument(parser)
    common.add_reading_arguments(parser)


def run(options: argparse.Namespace) -> None:
    # Also keeps a slip of the hand from replacing the data file.
    if options.out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{options.out} is not the name of a web page. End it in .html.")
    data = common.read(options.data, options)
    for caveat in caveats_of([options.method, options.versus or options.method]):
        notice(caveat)
    with showing_progress(f"Explaining {data.name}"):
        with stage(0, 0.1):
            explanation = explain(
                data,
                options.method,
                options.k,
                versus=options.versus,
                force=forced_of(options.force) or None,
                n_bins=options.bins,
                strategy=options.strategy,
            )
        with stage(0.1, 1):
            explanation.to_html(options.out)
    notice(f"Wrote {options.out}.")
