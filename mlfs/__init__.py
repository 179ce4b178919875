"""Multi-label feature selection. The names in `__all__` are the public interface."""

from mlfs import plots
from mlfs.data.dataset import Dataset
from mlfs.data.rankings import Ranking
from mlfs.errors import InputError, MethodError
from mlfs.evaluation.splits import split
from mlfs.export.report import report
from mlfs.io.catalogue import fetch
from mlfs.io.loading import load
from mlfs.io.ranking_files import read_ranking
from mlfs.io.writing import save
from mlfs.selection.embedded.grro import GRRO
from mlfs.selection.embedded.mifs import MIFS
from mlfs.selection.filters.relieff import BRReliefF, LPReliefF
from mlfs.selection.filters.univariate import BRMI, FIMF, IGMF, LPMI, PPTMI, PPTChi, RandomSelector
from mlfs.selection.greedy.criteria import D2F, LRFS, MDMR, PMU, SCLS, WFRFS, WFRFSStatic
from mlfs.selection.greedy.loop import GreedySelector
from mlfs.selection.greedy.mfnmi import MFNMIMax, MFNMIMean, MFNMIMin
from mlfs.selection.greedy.trace import Trace
from mlfs.selection.registry import make_selector
from mlfs.statistics.significance import Significance, significance
from mlfs.study.paper import published
from mlfs.study.results import Results
from mlfs.study.runner import compare

__version__ = "0.1.0"
__all__ = [
    "BRMI",
    "D2F",
    "FIMF",
    "GRRO",
    "IGMF",
    "LPMI",
    "LRFS",
    "MDMR",
    "MIFS",
    "PMU",
    "PPTMI",
    "SCLS",
    "WFRFS",
    "BRReliefF",
    "Dataset",
    "GreedySelector",
    "InputError",
    "LPReliefF",
    "MFNMIMax",
    "MFNMIMean",
    "MFNMIMin",
    "MethodError",
    "PPTChi",
    "RandomSelector",
    "Ranking",
    "Results",
    "Significance",
    "Trace",
    "WFRFSStatic",
    "compare",
    "fetch",
    "load",
    "make_selector",
    "plots",
    "published",
    "read_ranking",
    "report",
    "save",
    "significance",
    "split",
]
