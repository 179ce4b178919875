"""Multi-label feature selection. The names in `__all__` are the public interface."""

from mlfs import plots
from mlfs.data.catalogue import fetch
from mlfs.data.dataset import Dataset
from mlfs.data.loading import load
from mlfs.data.ranking_files import read_ranking
from mlfs.data.rankings import Ranking
from mlfs.data.splits import split
from mlfs.data.writing import save
from mlfs.errors import InputError, MethodError
from mlfs.evaluation.grid import compare
from mlfs.evaluation.paper import published
from mlfs.evaluation.results import Results
from mlfs.evaluation.significance import Significance, significance
from mlfs.export.report import report
from mlfs.selection.criteria import D2F, LRFS, MDMR, PMU, SCLS, WFRFS, WFRFSStatic
from mlfs.selection.greedy import GreedySelector
from mlfs.selection.grro import GRRO
from mlfs.selection.mfnmi import MFNMIMax, MFNMIMean, MFNMIMin
from mlfs.selection.mifs import MIFS
from mlfs.selection.registry import make_selector
from mlfs.selection.relieff import BRReliefF, LPReliefF
from mlfs.selection.trace import Trace
from mlfs.selection.univariate import BRMI, FIMF, IGMF, LPMI, PPTMI, PPTChi, RandomSelector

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
