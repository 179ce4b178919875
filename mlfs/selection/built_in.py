"""The built-in methods. Their order fixes their colours, so new ones go last."""

from mlfs.selection import about
from mlfs.selection.base import Selector
from mlfs.selection.embedded.grro import GRRO
from mlfs.selection.embedded.lrdg import LRDG
from mlfs.selection.embedded.mdfs import MDFS
from mlfs.selection.embedded.mifs import MIFS
from mlfs.selection.embedded.rfs import RFS
from mlfs.selection.embedded.scmfs import SCMFS
from mlfs.selection.embedded.ssfs import SSFS
from mlfs.selection.filters.mfs_mcdm import MFSMCDM
from mlfs.selection.filters.mgfs import MGFS
from mlfs.selection.filters.pmfs import PMFS
from mlfs.selection.filters.relieff import BRReliefF, LPReliefF
from mlfs.selection.filters.univariate import BRMI, FIMF, IGMF, LPMI, PPTMI, PPTChi, RandomSelector
from mlfs.selection.greedy.criteria import D2F, LRFS, MDMR, PMU, SCLS, WFRFS, WFRFSStatic
from mlfs.selection.greedy.forward_ridge import ForwardRidge
from mlfs.selection.greedy.mfnmi import MFNMIMax, MFNMIMean, MFNMIMin

PAPER: tuple[type[Selector], ...] = (WFRFS, PPTMI, PPTChi, MIFS, D2F, PMU, SCLS)
RIVALS: tuple[type[Selector], ...] = (RFS, MDFS, SCMFS, SSFS, LRDG, MGFS, MFSMCDM, PMFS)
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
    ForwardRidge,
    *RIVALS,
)


def _names(*selectors: type[Selector]) -> tuple[str, ...]:
    return tuple(selector.about.name for selector in selectors)


# For pickers: every built-in method once, and a few ready choices.
FAMILIES: dict[str, tuple[str, ...]] = {
    family: names
    for family in about.FAMILY_ORDER
    if (names := _names(*(selector for selector in BUILT_IN if selector.about.family == family)))
}
PRESETS: dict[str, tuple[str, ...]] = {
    "Quick look": _names(WFRFS, ForwardRidge, SCLS, PPTMI, RandomSelector),
    "The WFRFS paper": _names(*PAPER),
    "Recent rivals": _names(WFRFS, ForwardRidge, GRRO, *RIVALS),
    "Does the weight help?": _names(WFRFS, WFRFSStatic, BRMI),
}
