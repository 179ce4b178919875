"""Speed and memory: python -m benchmarks.run FOLDER [NAME...]. Run it on a quiet machine.

A benchmark is a file here with a function `run(folder)`, which prints rows of a Markdown table.
Each runs in a process of its own, so that none warms up or weighs down another.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.timing import HEADER

_HERE = Path(__file__).resolve().parent
NAMES = sorted(path.stem for path in _HERE.glob("*.py") if b"\ndef run(" in path.read_bytes())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the paper's sets and bibtex")
    parser.add_argument("names", nargs="*", help=f"some of {', '.join(NAMES)}; all by default")
    options, failed = parser.parse_args(), []
    if unknown := [name for name in options.names if name not in NAMES]:
        parser.error(f"there is no {', '.join(unknown)}; choose from {', '.join(NAMES)}")
    print(HEADER, flush=True)
    for name in options.names or NAMES:
        program = f"import sys, pathlib, benchmarks.{name} as it; it.run(pathlib.Path(sys.argv[1]))"
        command, started = [sys.executable, "-c", program, options.folder.resolve()], time.time()
        if subprocess.run(command, cwd=_HERE.parent).returncode:
            failed.append(name)
        print(f"{name} took {time.time() - started:.0f} s", file=sys.stderr)
    if failed:
        print(f"Failed: {', '.join(failed)}", file=sys.stderr)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
