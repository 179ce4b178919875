"""The columns that a choice keeps of a file, as a file again."""

import pandas as pd


def kept_csv(kept: pd.DataFrame, separator: str | None = None) -> bytes:
    """The file's own separator stays unless one is given, since its numbers may hold commas."""
    separator = separator or kept.attrs.get("separator") or ","
    text = kept.to_csv(sep=separator, index=False, lineterminator="\n")
    # Excel shows accents only after a byte-order mark, which some other readers take for a letter.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")
