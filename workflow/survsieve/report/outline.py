"""The report's sections in their order, as folders under results/figures. Planning a run reads this."""

from collections.abc import Callable, Iterator

from survsieve.config.cohorts import Cohort
from survsieve.config.root import Config


def _always(cohort: Cohort) -> bool:
    return True


# The sections of a cohort with an outcome, each with the cohorts that have it.
COHORT_SECTIONS: dict[str, Callable[[Cohort], object]] = {
    # The five questions.
    "genes": _always,
    "lookup": _always,
    "signals": _always,
    "treatment": lambda cohort: cohort.treatment,
    "unique": _always,
    "model": _always,
    # What went in.
    "patients": _always,
    "samples": _always,
    "arrays": lambda cohort: cohort.from_arrays,
    # For those who want more.
    "lists": _always,
    "evidence": _always,
    "validation": lambda cohort: cohort.validations,
    "refits": lambda cohort: cohort.refit_table,
    "network": lambda cohort: cohort.network.wanted,
    "methods": _always,
}


def cohort_outline(cohort: Cohort) -> list[str]:
    parts = [part for part, has in COHORT_SECTIONS.items() if has(cohort)]
    parts = parts if cohort.has_outcome else ["matrix", *["arrays"] * cohort.from_arrays]
    return [f"cohorts/{cohort.name}/{part}" for part in parts]


def outline(config: Config) -> Iterator[str]:
    for cohort in config.cohorts:
        yield from cohort_outline(cohort)
    yield from (f"simulations/{study.name}" for study in config.simulations)
    if config.calibrated:
        yield "calibration"
    yield from (f"networks/{network.name}" for network in config.networks if network.wanted)
    yield from (f"network_studies/{study.name}" for study in config.network_studies)
