"""A comparison's figures, as PDF files."""

from contextlib import suppress

from mlfs.errors import InputError
from mlfs.escaping import for_file_name
from mlfs.evaluation.metrics import METRICS
from mlfs.plots.comparison import to_pdf as to_pdf
from mlfs.plots.drawings import Drawing
from mlfs.plots.panels import curve_panels, main_sweeps, sensitivity_panels
from mlfs.plots.ranks import diagram_of
from mlfs.progress import tracked
from mlfs.statistics.across import significance
from mlfs.study.results import Results


def figure_files(results: Results) -> dict[str, bytes]:
    """For each metric: the curves on all sets, the ranks if there is a test, and each sweep."""
    # Imported here because Matplotlib is slow to import and most runs never need it.
    from mlfs.plots.pdf import pdf_of

    scored = list(dict.fromkeys(results.summary["dataset"]))
    drawings: dict[str, Drawing] = {}
    sweeps = main_sweeps(results)
    # The paper's protocol stops at a share of the features, and its figures show k so.
    as_share = results.settings.protocol == "paper"
    for metric in METRICS if scored else ():
        drawings[f"curves-{metric}"] = curve_panels(results, scored, metric, as_share)
        with suppress(InputError):
            drawings[f"ranks-{metric}"] = diagram_of(significance(results, metric))
        for varied in sweeps:
            name = f"sensitivity-{'-'.join(varied)}-{metric}"
            drawings[name] = sensitivity_panels(results, varied, metric, scored)
    return {
        f"{for_file_name(name)}.pdf": pdf_of(drawing)
        for name, drawing in tracked(drawings.items(), len(drawings))
    }
