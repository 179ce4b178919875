"""A comparison's figures, as files."""

from mlfs.escaping import for_file_name
from mlfs.plots.drawings import Drawing
from mlfs.plots.panels import curve_panels, main_sweeps, sensitivity_panels
from mlfs.plots.ranks import diagram_of
from mlfs.plots.slide import slide_of
from mlfs.progress import tracked
from mlfs.statistics.standings import Standings
from mlfs.study.results import Results


def slide_file(standings: Standings, format: str) -> bytes:
    # Imported here because Matplotlib is slow to import and most runs never need it.
    from mlfs.plots.pdf import file_of

    return file_of(slide_of(standings), format=format)


def figure_files(results: Results) -> dict[str, bytes]:
    """For each metric: the curves on all sets, the ranks if there is a test, and each sweep."""
    from mlfs.plots.pdf import file_of

    scored = list(dict.fromkeys(results.summary["dataset"]))
    drawings: dict[str, Drawing] = {}
    sweeps = main_sweeps(results)
    # The paper's protocol stops at a share of the features, and its figures show k so.
    as_share = results.settings.protocol == "paper"
    for metric in results.metrics if scored else ():
        drawings[f"curves-{metric}"] = curve_panels(results, scored, metric, as_share)
        if result := results.standings(metric, results.settings.at).significance:
            drawings[f"ranks-{metric}"] = diagram_of(result)
        for varied in sweeps:
            name = f"sensitivity-{'-'.join(varied)}-{metric}"
            drawings[name] = sensitivity_panels(results, varied, metric, scored)
    return {
        f"{for_file_name(name)}.pdf": file_of(drawing)
        for name, drawing in tracked(drawings.items(), len(drawings))
    }
