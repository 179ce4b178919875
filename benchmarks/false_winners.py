"""How often each sentence names a winner among four methods that do not differ."""

import sys
from pathlib import Path

import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from no_difference import false_winner_rates

N_METHODS, N_SPLITS = 4, 5


def main(n_trials: int = 400) -> None:
    rates = {n: false_winner_rates(n_trials, n, N_METHODS, N_SPLITS) for n in (1, 2, 3, 5, 10)}
    print(f"{n_trials} trials of {N_METHODS} equal methods on {N_SPLITS} splits")
    print(pd.DataFrame(rates).rename_axis(columns="data sets").map("{:.1%}".format))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
