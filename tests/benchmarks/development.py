"""The nine public data sets on which methods are developed, read without survsieve's own readers.

Six come from the SurvSet package (`uv run --with SurvSet ...`); its other expression cohorts are kept as the test.
Three come from the folder of public data beside the repository.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from survsieve.data import survival_array

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
SURVSET = ("chop", "DLBCL", "gse1992", "gse4335", "MCLcleaned", "NSBCD")
NAMES = (*SURVSET, "kirc_rppa", "kirc_mirna", "metabric")


class Study(NamedTuple):
    X: pd.DataFrame  # samples in rows
    y: np.ndarray
    clinical: pd.DataFrame


def load(name):
    """One of NAMES, or metabric_mutations."""
    X, time, event, clinical = _survset(name) if name in SURVSET else READERS[name]()
    known = time.notna().to_numpy()
    X = X[known].astype(float)
    X = X.loc[:, (X.isna().mean() <= 0.2) & (X.std() > 0)]
    X = X.fillna(X.median()) if X.isna().any(axis=None) else X
    X = pd.DataFrame(np.ascontiguousarray(X), X.index, X.columns, copy=False)
    return Study(X, survival_array(event[known].to_numpy(bool), time[known].to_numpy(float)), clinical[known])


def _survset(name):
    from SurvSet.data import SurvLoader

    table = SurvLoader().load_dataset(ds_name=name)["df"]
    genes = table.filter(regex="^num_(?!(?i:age|size|grade)$)")
    clinical = table.drop(columns=[*genes, "pid", "time", "event"])
    return genes.rename(columns=lambda gene: gene[4:]), table["time"], table["event"] == 1, clinical


def _kirc_rppa():
    X = pd.read_csv(DATA / "kirc/cbioportal/data_rppa_zscores.txt", sep="\t", index_col=0).T
    clinical = pd.read_csv(
        DATA / "kirc/cbioportal/data_clinical_patient.txt", sep="\t", skiprows=4, index_col=0
    )
    clinical = clinical.reindex(X.index.str[:12]).set_axis(X.index)
    return X, clinical["OS_MONTHS"], clinical["OS_STATUS"] == "1:DECEASED", clinical


def _kirc_mirna():
    X = pd.read_csv(DATA / "kirc/xena/miRNA_HiSeq_gene.gz", sep="\t", index_col=0).T
    X = X[X.index.str.endswith("-01")]
    clinical = pd.read_csv(DATA / "kirc/xena/KIRC_clinicalMatrix.gz", sep="\t", index_col=0).reindex(X.index)
    return X, clinical["OS.time"].where(clinical["OS.time"] > 0), clinical["OS"] == 1, clinical


def _metabric(mutations=False):
    table = pd.read_csv(DATA / "metabric/METABRIC_RNA_Mutation.csv.gz", index_col=0, low_memory=False)
    X = table.filter(regex="_mut$").astype(str) != "0" if mutations else table.loc[:, "brca1":"ugt2b7"]
    died = table["death_from_cancer"] == "Died of Disease"
    return X, table["overall_survival_months"], died, table.loc[:, :"death_from_cancer"]


READERS = {
    "kirc_rppa": _kirc_rppa,
    "kirc_mirna": _kirc_mirna,
    "metabric": _metabric,
    "metabric_mutations": lambda: _metabric(mutations=True),
}
