"""Tables as people read them, in CSV, HTML and booktabs LaTeX."""

import html
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlfs.escaping import for_latex, spreadsheet_csv

# About how many characters fit across a page and across one of two columns, at 7 points.
_PAGE_CHARACTERS, _COLUMN_CHARACTERS = 140, 56


@dataclass(frozen=True)
class TextTable:
    """Formatted cells. The index is the first column, and `marked` cells are emphasised.

    `signs` hang after their cells, so that digits stay in line. The last `n_totals` rows stand
    under a rule, and `label` is for LaTeX's \\ref.
    """

    caption: str
    cells: pd.DataFrame
    marked: pd.DataFrame | None = None
    signs: pd.DataFrame | None = None
    n_totals: int = 0
    label: str = ""
    is_text: bool = False

    @property
    def _plain(self) -> pd.DataFrame:
        cells = self.cells if self.signs is None else self.cells + self.signs.to_numpy()
        return cells.reset_index(allow_duplicates=True)

    def to_text(self) -> str:
        return self._plain.to_string(index=False)

    def to_csv(self) -> str:
        return spreadsheet_csv(self._plain).decode()

    def to_html(self) -> str:
        bold, sign = '<strong class="best">{}</strong>', '<span class="sign">{}</span>'
        head, *body = self._rows(html.escape, bold, sign)
        rows = [
            f"<tr><th>{first}</th><td>{'</td><td>'.join(rest)}</td></tr>" for first, *rest in body
        ]
        end = len(rows) - self.n_totals
        return (
            f'<div class="mlfs-table{" text" * self.is_text}"><table>'
            f"<caption>{html.escape(self.caption)}</caption>"
            f"<thead><tr><th>{'</th><th>'.join(head)}</th></tr></thead>"
            f"<tbody>{''.join(rows[:end])}</tbody><tfoot>{''.join(rows[end:])}</tfoot>"
            "</table></div>"
        )

    def to_latex(self) -> str:
        """A booktabs float, or several where one would have to shrink past reading."""
        rows = self._rows(for_latex, r"\textbf{{{}}}", r"\rlap{{{}}}")
        widths = np.array([len(str(cell)) for cell in self.cells.to_numpy().ravel()])
        widths = widths.reshape(self.cells.shape).max(axis=0, initial=0)
        widths = np.maximum(widths, [len(str(name)) for name in self.cells.columns]) + 2
        n_parts = min(-(-widths.sum() // _PAGE_CHARACTERS), len(widths))
        kind = "table*" if widths.sum() > _COLUMN_CHARACTERS else "table"
        label = rf"\label{{tab:{self.label}}}" * bool(self.label)
        floats = [
            self._float(
                kind,
                rf"\caption{{{for_latex(self.caption)}}}{label}"
                if number == 0
                else rf"\caption{{{for_latex(self.caption.split(':')[0])}, continued.}}",
                [[row[0], *(row[column + 1] for column in part)] for row in rows],
            )
            for number, part in enumerate(np.array_split(range(len(widths)), max(n_parts, 1)))
        ]
        return "\n".join([r"% Needs \usepackage{booktabs,graphicx}", *floats]) + "\n"

    def _float(self, kind: str, caption: str, rows: list[list[str]]) -> str:
        head, *body = (" & ".join(row) + r" \\" for row in rows)
        if self.n_totals:
            body.insert(-self.n_totals, r"\midrule")
        lines = [
            rf"\begin{{{kind}}}",
            r"\centering",
            caption,
            r"\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{l{('l' if self.is_text else 'r') * (len(rows[0]) - 1)}}}",
            *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
            r"\end{tabular}}",
            rf"\end{{{kind}}}",
        ]
        return "\n".join(lines)

    def _rows(self, escape: Callable[[str], str], bold: str, sign: str) -> list[list[str]]:
        texts = np.vectorize(lambda cell: escape(str(cell)), [object])(self.cells.to_numpy())
        if self.marked is not None:
            where = self.marked.to_numpy(bool)
            texts[where] = [bold.format(text) for text in texts[where]]
        if self.signs is not None:
            for place, found in np.ndenumerate(self.signs.to_numpy()):
                texts[place] += sign.format(escape(found)) if found else ""
        head = [escape(str(name)) for name in [self.cells.index.name or "", *self.cells.columns]]
        names = (escape(str(name)) for name in self.cells.index)
        return [head, *([name, *row] for name, row in zip(names, texts, strict=True))]
