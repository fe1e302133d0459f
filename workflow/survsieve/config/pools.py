"""Pools: cohorts that are made of other cohorts."""

from collections.abc import Sequence

from survsieve.config.cohorts import Cohort
from survsieve.config.preparation import STUDY, require_apart
from survsieve.data.covariates import folded

_IF_ALL_AGREE = ("ties", "treatment", "gene_sets", "clinical_model")


def settle_pools(cohorts: Sequence[Cohort]) -> list[Cohort]:
    """Each pool with the keys that it takes from its members, and placed before them, as in the report."""
    named = {cohort.name: cohort for cohort in cohorts}
    settled = [_inherit(own, _members(own, named)) if own.pool else own for own in cohorts]
    places = {cohort.name: place for place, cohort in enumerate(cohorts)}
    for cohort in cohorts:
        for other in (named[name] for name in cohort.external if name in named and name != cohort.name):
            if both := sorted(set(cohort.pool or [cohort.name]) & set(other.pool or [other.name])):
                raise ValueError(
                    f"{other.name} cannot be an external cohort of {cohort.name}: both hold the patients of {both[0]}"
                )
    return sorted(
        settled, key=lambda own: (min(places[name] for name in (own.name, *own.pool)), not own.pool)
    )


def _members(pool: Cohort, named: dict[str, Cohort]) -> list[Cohort]:
    for name in pool.pool:
        if name not in named:
            known = ", ".join(key for key, own in named.items() if not own.pool) or "none"
            raise ValueError(f"pool {pool.name}: {name!r} is not among the cohorts ({known})")
        if named[name].pool:
            raise ValueError(f"pool {pool.name}: {name} is itself a pool; list its members instead")
        if not named[name].has_outcome:
            raise ValueError(f"pool {pool.name}: its member {name} has no outcome")
    return [named[name] for name in pool.pool]


def _inherit(pool: Cohort, members: Sequence[Cohort]) -> Cohort:
    first, given = members[0], pool.model_fields_set
    for other in [*members[1:], *[pool] * ("family" in given)]:
        if other.family != first.family:
            raise ValueError(
                f"pool {pool.name}: {first.name} is {first.family}, but {other.name} is {other.family}"
            )
    strata = {folded(name): name for name in (*pool.strata, STUDY) if folded(name) != STUDY}
    taken = {
        key: getattr(first, key)
        for key in _IF_ALL_AGREE
        if all(getattr(own, key) == getattr(first, key) for own in members)
    }
    adjust: dict[str, str] = {}
    for name in (name for own in members for name in own.adjust if folded(name) not in {*strata, STUDY}):
        adjust.setdefault(folded(name), name)
    # Leaving out one study at a time takes the place of random folds.
    taken |= {"family": first.family, "adjust": tuple(adjust.values()), "nested_folds": 0}
    taken = {key: value for key, value in taken.items() if key not in given}
    pool = pool.model_copy(update=taken | {"strata": (STUDY, *strata.values())})
    require_apart(pool.adjust, pool.strata, f"adjust and the strata of pool {pool.name}")
    return pool
