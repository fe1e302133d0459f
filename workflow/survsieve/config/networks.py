"""Keys for networks, and the registry that names the estimators."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from survsieve.config.base import Name, Settings, listed, require_unique
from survsieve.errors import InputError

MAX_NODES = 2000


@dataclass(frozen=True)
class Estimator:
    function: str  # imports (observations, tuning, generator) -> Estimate
    weight: str  # what its weights are
    meaning: str  # what a reader may conclude from an edge
    own_settings: tuple[str, ...]
    max_nodes: int = MAX_NODES
    signed: bool = True

    @property
    def settings(self) -> tuple[str, ...]:
        return (*self.own_settings, "bootstrap", "confidence")


_PATH = ("gamma", "penalty", "n_lambdas", "lambda_min_ratio")
_MARGINAL = "An edge means that two features vary together, directly or through others."
_DIRECT = "An edge means that two features stay linked when all the others are held fixed; it is not a cause."
_PENALIZED = f"{_DIRECT} Weights are shrunk toward zero, and a missing edge may only be a weak one."
_GLASSO = f"{_PENALIZED} No error rate is controlled, and many of the weakest edges can be false."
_ANY_SHAPE = "An edge means dependence of any shape, directly or through others."
_PRUNED = "An edge means dependence of any shape that is not the clearly weakest side of a triangle."
_PARTIAL, _INFORMATION = "partial correlation", "mutual information (nats)"
ESTIMATORS = {
    "pearson": Estimator(
        "survsieve.networks.estimators.correlation:pearson", "correlation", _MARGINAL, ("fdr",)
    ),
    "partial": Estimator("survsieve.networks.estimators.correlation:partial", _PARTIAL, _DIRECT, ("fdr",)),
    "ledoit_wolf": Estimator(
        "survsieve.networks.estimators.shrinkage:ledoit_wolf", _PARTIAL, _PENALIZED, ("fdr",)
    ),
    "shrinkage": Estimator(
        "survsieve.networks.estimators.shrinkage:schafer_strimmer", _PARTIAL, _PENALIZED, ("fdr",)
    ),
    "glasso": Estimator(
        "survsieve.networks.estimators.glasso:glasso", _PARTIAL, _GLASSO, (*_PATH, "threshold"), 500
    ),
    "neighbourhood_and": Estimator(
        "survsieve.networks.estimators.neighbourhood:both", _PARTIAL, _PENALIZED, _PATH
    ),
    "neighbourhood_or": Estimator(
        "survsieve.networks.estimators.neighbourhood:either", _PARTIAL, _PENALIZED, _PATH
    ),
    "mi_binned": Estimator(
        "survsieve.networks.estimators.information:binned",
        _INFORMATION,
        _ANY_SHAPE,
        ("fdr", "bins"),
        signed=False,
    ),
    "mi_knn": Estimator(
        "survsieve.networks.estimators.information:knn",
        _INFORMATION,
        _ANY_SHAPE,
        ("fdr", "k"),
        1000,
        signed=False,
    ),
    "aracne": Estimator(
        "survsieve.networks.estimators.information:aracne",
        _INFORMATION,
        _PRUNED,
        ("fdr", "k", "tolerance"),
        1000,
        signed=False,
    ),
}


def known_estimator(name: str) -> str:
    if name not in ESTIMATORS:
        raise InputError(f"unknown estimator {name!r}; the estimators are {', '.join(ESTIMATORS)}")
    return name


def _once_each(values: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(values))


_SHOWN = "shown in the report; any other can be built by target, without bootstrap"
_LISTED, _ONCE = BeforeValidator(listed), AfterValidator(_once_each)
Names = Annotated[tuple[str, ...], _LISTED, _ONCE]
Estimators = Annotated[tuple[Annotated[str, AfterValidator(known_estimator)], ...], _LISTED, _ONCE]


class EstimatorKeys(Settings):
    fdr: float | None = Field(
        0.05, gt=0, lt=1, description="false discovery rate of the edge tests; null makes every pair an edge"
    )
    gamma: float = Field(0.5, ge=0, le=2, description="glasso and neighbourhood: EBIC's weight on sparsity")
    penalty: float | None = Field(
        None, ge=1e-4, description="glasso and neighbourhood: a fixed lambda, not EBIC's"
    )
    n_lambdas: int = Field(
        100, ge=2, le=1000, description="glasso and neighbourhood: lambdas that EBIC compares"
    )
    lambda_min_ratio: float = Field(0.01, ge=1e-4, lt=1, description="the smallest of them over the largest")
    threshold: bool = Field(
        False, description="glasso: drop precisions under ln(pairs) / sqrt(n) before EBIC"
    )
    bins: int | None = Field(None, ge=2, le=100, description="mi_binned: bins per feature; null is n^(1/3)")
    k: int = Field(3, ge=1, le=100, description="mi_knn and aracne: the neighbour that sets the scale")
    tolerance: float = Field(
        0.15, ge=0, le=1, description="aracne: a triangle's weakest side goes if it is weaker by this share"
    )

    @model_validator(mode="after")
    def _threshold_needs_ebic(self) -> Self:
        if self.threshold and self.penalty:
            raise ValueError("threshold is part of the choice by EBIC, so it cannot go with a fixed penalty")
        return self

    def tuning(self, estimator: str) -> "Tuning":
        """Only the settings that the estimator reads, so that changing another reruns nothing."""
        return Tuning(**self.model_dump(include=set(ESTIMATORS[estimator].settings)))


class Tuning(EstimatorKeys):
    bootstrap: int = Field(0, ge=0, le=10_000, description="resamples behind each edge's stability")
    confidence: float = Field(0.95, gt=0, lt=1, description="the level of the intervals")


class ClusteringTest(Settings):
    density: float = Field(
        0.1,
        gt=0,
        le=0.5,
        description="share of pairs kept as edges, the most correlated; at least one per node",
    )
    draws: int = Field(999, ge=19, le=100_000, description="null correlation matrices")


class NetworkSettings(Tuning):
    estimators: Estimators = Field(("glasso",), description=_SHOWN)
    bootstrap: int = Field(50, ge=0, le=10_000, description="resamples behind each edge's stability")
    autocorrelated: bool = Field(False, description="the samples, in their order, are a time series")
    groups: str | None = Field(None, description="a column with two values, whose correlations are compared")
    subjects: str | None = Field(
        None,
        description="with groups: a column of subjects with many samples each, compared by one z per subject",
    )
    compare: Literal["pearson", "partial"] = Field(
        "pearson", description="what is compared between the groups"
    )
    clustering: ClusteringTest | None = Field(
        None, description="test clustering against a null that respects transitivity; {} takes the defaults"
    )

    @property
    def wanted(self) -> bool:
        return bool(self.estimators or self.groups or self.clustering)

    @model_validator(mode="after")
    def _subjects_are_compared(self) -> Self:
        if self.subjects and not self.groups:
            raise ValueError("subjects is for the comparison of two groups, so it needs groups")
        return self

    def tuning(self, estimator: str) -> Tuning:
        tuning = super().tuning(estimator)
        return tuning if estimator in self.estimators else tuning.model_copy(update={"bootstrap": 0})


class GeneKeys(Settings):
    method: str | None = Field(
        None,
        description="whose list is used; if left out, the leading method's, or else the top associated genes",
    )
    genes: Names = Field((), description="feature ids or symbols, in place of a method's list")
    max_genes: int = Field(20, ge=1, le=MAX_NODES, description="a longer list is cut to its strongest")
    neighbours: int = Field(1, ge=0, le=100, description="most correlated other features added for each gene")

    @model_validator(mode="after")
    def _one_list(self) -> Self:
        if self.method and self.genes:
            raise ValueError("method and genes each give the list; keep one")
        return self


class CohortNetwork(NetworkSettings, GeneKeys):
    """The network around a cohort's genes."""

    estimators: Estimators = Field(("shrinkage",), description=_SHOWN)


class TableKeys(Settings):
    table: str = Field(description="a table of numbers")
    samples_in: Literal["rows", "columns"] = Field("rows", description="of that table")
    features: Names = Field((), description="the features that become nodes; if left out, all")
    annotations: str | None = Field(
        None,
        description="a table with the sample ids first, then the columns named by adjust, strata, groups and "
        "subjects; if left out, they are columns of `table`",
    )
    adjust: Names = Field((), description="columns that are regressed out first")
    strata: Names = Field((), description="columns, such as a batch, whose group means are removed first")


class TableNetwork(NetworkSettings, TableKeys):
    """The network among the columns of any table."""

    name: Name = Field(description="names the folder under results/networks")


class RecoveryStudy(EstimatorKeys):
    """A simulation of how well estimators find the edges of known graphs."""

    name: Name = Field(description="names the folder under results/network_studies")
    graphs: Annotated[tuple[Literal["chain", "collider", "hub"], ...], _LISTED, _ONCE] = Field(
        ("chain", "collider", "hub"), min_length=1, description="the true graphs"
    )
    estimators: Estimators = Field(tuple(ESTIMATORS), min_length=1, description="the estimators compared")
    n: Annotated[tuple[Annotated[int, Field(ge=5, le=100_000)], ...], _LISTED, _ONCE] = Field(
        (50, 200), min_length=1, description="sample sizes"
    )
    p: int = Field(12, ge=3, le=500, description="nodes")
    strength: float = Field(0.6, gt=0, le=0.7, description="the correlation along each true edge")
    replicates: int = Field(20, ge=2, le=10_000, description="data sets per graph and sample size")


class CohortNetworkKeys(Settings):
    """Keys of a cohort."""

    network: CohortNetwork = Field(
        default_factory=lambda: CohortNetwork.model_validate({}),
        description="the network around the selected genes",
    )


class NetworkKeys(Settings):
    """Top-level keys."""

    networks: Annotated[list[TableNetwork], _LISTED] = Field(
        [], description="networks of tables with no outcome"
    )
    network_studies: Annotated[list[RecoveryStudy], _LISTED] = Field(
        [], description="simulations of edge recovery"
    )

    @model_validator(mode="after")
    def _networks_are_consistent(self) -> Self:
        require_unique((network.name for network in self.networks), "networks")
        require_unique((study.name for study in self.network_studies), "network studies")
        config: Any = self  # the whole config, which has the cohorts
        for cohort in getattr(config, "cohorts", ()):
            methods = config.methods_of(cohort)
            if cohort.network.method not in (None, *methods):
                raise ValueError(
                    f"the network of {cohort.name} uses the method {cohort.network.method}, "
                    f"which is not among its methods: {', '.join(methods)}"
                )
            if not cohort.has_outcome and (cohort.network.genes or cohort.network.groups):
                raise ValueError(
                    f"{cohort.name} has no outcome; give its expression.tsv.gz to `networks` instead"
                )
        return self
