"""The report's sections in their order, as folders under results/figures. Planning a run reads this."""

from collections.abc import Callable, Iterator

from survsieve.config.cohorts import Cohort
from survsieve.config.root import Config

# A cohort's sections, each with the cohorts that have it.
COHORT_SECTIONS: dict[str, Callable[[Cohort], object]] = {
    "matrix": lambda cohort: not cohort.has_outcome,
    "lookup": lambda cohort: cohort.has_outcome,
    "patients": lambda cohort: cohort.has_outcome,
    "lists": lambda cohort: cohort.has_outcome,
    "evidence": lambda cohort: cohort.has_outcome,
    "refits": lambda cohort: cohort.has_outcome and cohort.refit_table,
    "samples": lambda cohort: cohort.has_outcome,
    "validation": lambda cohort: cohort.has_outcome and cohort.validations,
    "network": lambda cohort: cohort.has_outcome and cohort.network.wanted,
    "arrays": lambda cohort: cohort.from_arrays,
    "methods": lambda cohort: cohort.has_outcome,
}


def outline(config: Config) -> Iterator[str]:
    for cohort in config.cohorts:
        yield from (f"cohorts/{cohort.name}/{part}" for part, has in COHORT_SECTIONS.items() if has(cohort))
    yield from (f"simulations/{study.name}" for study in config.simulations)
    if config.calibrated:
        yield "calibration"
    yield from (f"networks/{network.name}" for network in config.networks if network.wanted)
    yield from (f"network_studies/{study.name}" for study in config.network_studies)
