"""Where each method comes from. docs/methods.md says how far each citation has been checked."""

WFRFS = (
    "Zhang, Sheng, Gao, Hu and Li 2021, “Multi-label feature selection method based on dynamic "
    "weight”, preprint, doi:10.21203/rs.3.rs-604646/v1; also in Soft Computing 26 (2022), a "
    "version that we have not seen"
)
WFRFS_STATIC = "This project's ablation of WFRFS"
D2F = (
    "Lee and Kim 2015, “Mutual information-based multi-label feature selection using interaction "
    "information”, Expert Systems with Applications 42(4)"
)
PMU = (
    "Lee and Kim 2013, “Feature selection for multi-label classification using multivariate "
    "mutual information”, Pattern Recognition Letters 34(3)"
)
SCLS = (
    "Lee and Kim 2017, “SCLS: Multi-label feature selection based on scalable criterion for large "
    "label set”, Pattern Recognition 66"
)
LRFS = (
    "Zhang et al. 2019, “Distinguishing two types of labels for multi-label feature selection”, "
    "Pattern Recognition; as PyIT-MLFS computes it"
)
MDMR = (
    "Lin et al. 2015, “Multi-label feature selection based on max-dependency and min-redundancy”, "
    "Neurocomputing"
)
FORWARD_RIDGE = (
    "Orthogonal least squares, here with a penalty and several responses: Chen, Billings and Luo "
    "1989, “Orthogonal least squares methods and their application to non-linear system "
    "identification”, International Journal of Control 50(5)"
)
MFNMI = (
    "Lin, Hu, Liu, Chen and Duan 2016, “Multi-label feature selection based on neighborhood "
    "mutual information”, Applied Soft Computing 38"
)
MIFS = "Jian, Li, Shu and Liu 2016, “Multi-label informed feature selection”, IJCAI"
GRRO = (
    "Zhang, Lin, Jiang, Li, Tang and Tan 2020, “Multi-label feature selection via global "
    "relevance and redundancy optimization”, IJCAI"
)
RFS = (
    "Nie, Huang, Cai and Ding 2010, “Efficient and robust feature selection via joint ℓ2,1-norms "
    "minimization”, NIPS; as scikit-feature computes it"
)
MDFS = (
    "Zhang, Luo, Li, Zhou and Li 2019, “Manifold regularized discriminative feature selection for "
    "multi-label learning”, Pattern Recognition 95; after the authors' code, jiazhang-ml/MDFS"
)
SCMFS = (
    "Hu, Li, Gao, Zhang and Hu 2020, “Multi-label feature selection with shared common mode”, "
    "Pattern Recognition; after a third party's code, FarajiMohammad/MLFS-SCMFS"
)
SSFS = (
    "Gao, Li and Hu 2021, “Multilabel feature selection with constrained latent structure shared "
    "term”, IEEE Transactions on Neural Networks and Learning Systems 34; after a third party's "
    "code, FarajiMohammad/MLFS-SSFS"
)
LRDG = (
    "Zhang et al. 2024, “Multi-label feature selection via latent representation learning and "
    "dynamic graph constraints”, Pattern Recognition 151; after the authors' code, yunbao520/LRDG"
)
_HASHEMI = "Hashemi, Dowlatshahi and Nezamabadi-pour"
MGFS = (
    f"{_HASHEMI} 2020, “MGFS: A multi-label graph-based feature selection algorithm via PageRank "
    "centrality”, Expert Systems with Applications 142; after the authors' code"
)
MFS_MCDM = (
    f"{_HASHEMI} 2020, “MFS-MCDM: Multi-label feature selection using multi-criteria decision "
    "making”; after the authors' code"
)
PMFS = (
    f"{_HASHEMI} 2021, Information Sciences, doi:10.1016/j.ins.2021.09.052; after the authors' code"
)
PPT_MI = (
    "Doquire and Verleysen 2013, “Mutual information-based feature selection for multilabel "
    "classification”, Neurocomputing 122"
)
PPT_CHI = (
    "Read 2008, “A pruned problem transformation method for multi-label classification”, New "
    "Zealand Computer Science Research Student Conference"
)
SPOLAOR = (
    "Spolaôr, Cherman, Monard and Lee 2013, “A comparison of multi-label feature selection "
    "methods using the problem transformation approach”, Electronic Notes in Theoretical Computer "
    "Science 292"
)
FIMF = (
    "Lee and Kim 2015, “Fast multi-label feature selection based on information-theoretic feature "
    "ranking”, Pattern Recognition"
)
IGMF = (
    "Li et al. 2014, “Multi-label feature selection via information gain”, International "
    "Conference on Advanced Data Mining and Applications"
)
RANDOM = "This project's baseline, which needs no paper"

FROM_CODE = "Read from public code, not from the paper, and that code was not run."
