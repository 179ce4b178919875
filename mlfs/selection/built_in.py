"""The built-in methods. Their order fixes their colours, so new ones go last."""

from mlfs.selection.base import Selector
from mlfs.selection.embedded.grro import GRRO
from mlfs.selection.embedded.mifs import MIFS
from mlfs.selection.filters.relieff import BRReliefF, LPReliefF
from mlfs.selection.filters.univariate import BRMI, FIMF, IGMF, LPMI, PPTMI, PPTChi, RandomSelector
from mlfs.selection.greedy.criteria import D2F, LRFS, MDMR, PMU, SCLS, WFRFS, WFRFSStatic
from mlfs.selection.greedy.mfnmi import MFNMIMax, MFNMIMean, MFNMIMin

PAPER: tuple[type[Selector], ...] = (WFRFS, PPTMI, PPTChi, MIFS, D2F, PMU, SCLS)


BUILT_IN: tuple[type[Selector], ...] = (
    *PAPER,
    WFRFSStatic,
    LRFS,
    MDMR,
    MFNMIMax,
    MFNMIMean,
    MFNMIMin,
    FIMF,
    IGMF,
    GRRO,
    BRMI,
    LPMI,
    BRReliefF,
    LPReliefF,
    RandomSelector,
)
