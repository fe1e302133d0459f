"""The whole config."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import yaml
from pydantic import Field, field_validator, model_validator

from survsieve.config.arrays import ArraySources
from survsieve.config.base import parse, require_unique
from survsieve.config.cohorts import Cohort
from survsieve.config.evidence import check_validation
from survsieve.config.methods import Method, Methods
from survsieve.config.networks import NetworkKeys
from survsieve.config.pools import settle_pools
from survsieve.config.simulations import Study
from survsieve.errors import InputError


class Config(ArraySources, NetworkKeys):
    seed: int = Field(1, ge=0, description="the one seed from which every random stream derives")
    methods: Methods = Field(
        ["crt", "cv", "pcvl", "stability"],
        validate_default=True,
        description="for every study and cohort without a list of its own",
    )
    simulations: list[Study] = Field([], description="simulation studies")
    cohorts: list[Cohort] = Field([], description="real samples, from GEO, your own tables or raw arrays")
    geo_url: str = Field(
        "https://ftp.ncbi.nlm.nih.gov/geo",
        pattern=r"^https?://\S+$",
        description="GEO's file server, or a mirror with the same folders",
    )

    @field_validator("simulations", "cohorts", mode="before")
    @classmethod
    def _left_blank_means_none(cls, value: Any) -> Any:
        return [] if value is None else value

    @field_validator("cohorts")
    @classmethod
    def _pools_follow_their_members(cls, cohorts: list[Cohort]) -> list[Cohort]:
        return settle_pools(cohorts)

    def methods_of(self, owner: Study | Cohort) -> dict[str, Method]:
        return {method.name: method for method in owner.methods or self.methods}

    @property
    def calibrated(self) -> list[Study]:
        """The studies that run a method with a target false discovery rate."""
        return [
            own
            for own in self.simulations
            if any(hasattr(method, "fdr") for method in own.methods or self.methods)
        ]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        require_unique((study.name for study in self.simulations), "studies")
        require_unique((cohort.name for cohort in self.cohorts), "cohorts")
        for study in self.simulations:
            self._check_family(study, {scenario.family for scenario in study.scenarios.values()})
            for name in {scenario.cohort for scenario in study.scenarios.values()} - {None}:
                if name not in [cohort.name for cohort in self.cohorts]:
                    raise ValueError(f"study {study.name} samples the cohort {name}, which is not in cohorts")
        for cohort in self.cohorts:
            if cohort.has_outcome:
                self._check_family(cohort, {cohort.family})
        check_validation({cohort.name: cohort for cohort in self.cohorts if cohort.has_outcome})
        return self

    def _check_family(self, owner: Study | Cohort, families: set[Any]) -> None:
        for method in self.methods_of(owner).values():
            for family in families:
                method.require_family(family)

    def as_yaml(self) -> str:
        return yaml.safe_dump(self.resolved(), sort_keys=False, allow_unicode=True)

    def resolved(self) -> dict[str, Any]:
        """Every setting with its default filled in, in a form that loads as a config again."""
        values = self.model_dump(mode="json", serialize_as_any=True)
        for study in values["simulations"]:
            study.update(study.pop("shared"))
        return values


def _require_keys_once(file: str | Path) -> None:
    """YAML readers keep the last of two equal keys, and drop the first without a word."""
    nodes, seen = [yaml.compose(Path(file).read_bytes(), yaml.SafeLoader)], set()
    while nodes:
        node = nodes.pop()
        if isinstance(node, yaml.CollectionNode) and id(node) not in seen:
            seen.add(id(node))
            lines: dict[str, int] = {}
            for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
                if (name := str(key.value)) in lines:
                    raise InputError(
                        f"{file}, lines {lines[name]} and {key.start_mark.line + 1}: {name} is given twice"
                    )
                lines[name] = key.start_mark.line + 1
            nodes += [child[1] if isinstance(child, tuple) else child for child in node.value]


def load_config(values: dict[str, Any], files: Iterable[str | Path] = ()) -> Config:
    """`files` are those that the values were read from."""
    try:
        for file in files:
            _require_keys_once(file)
        return parse(Config, values)
    except InputError as error:
        raise InputError(f"The config is not valid (config/README.md lists every key):\n{error}") from None
