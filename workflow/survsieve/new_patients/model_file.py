"""A model's file, with its record of preparation checked as the rest of it is."""

import json
from typing import Self

from pydantic import BaseModel, ConfigDict, NonNegativeFloat, PositiveFloat, ValidationError, model_validator

from survsieve.cohort.scale import USED_AS_THEY_ARE
from survsieve.config.arrays import Estimator
from survsieve.errors import InputError
from survsieve.prediction.formula import Formula


class _Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


class ArrayRecord(_Part):
    """How the training values came from CEL files. After RMA there is no estimator and no vectors."""

    chips: tuple[str, ...]
    columns: int
    rows: int
    estimator: Estimator | None = None
    vectors_sha256: str | None = None


class PreparationRecord(_Part):
    """The keys that scoring reads. A model that was fitted from Python has none."""

    scale: str = "none"
    platform: str | None = None
    arrays: ArrayRecord | None = None
    offset: int | None = None
    whole: bool | None = None
    reference: list[NonNegativeFloat] = []
    mean_factor: PositiveFloat | None = None
    mean_library: PositiveFloat | None = None
    genes: list[str] = []
    gene_symbols: list[str] = []
    accessions: dict[str, str] = {}
    probes: dict[str, list[str]] = {}
    medians: dict[str, float] = {}
    landmarks: dict[str, tuple[float, NonNegativeFloat]] = {}

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.scale not in (*USED_AS_THEY_ARE, "linear", "counts", "standardized"):
            raise ValueError(f"the scale {self.scale!r} is unknown")
        needed: dict[str, list[object]] = {
            "linear": [self.offset],
            "counts": [self.whole, self.mean_factor, self.mean_library],
        }
        if None in needed.get(self.scale, []) or (self.scale == "counts" and not any(self.reference)):
            raise ValueError(f"a part of its record of {self.scale} values is missing")
        if not len(self.genes) == len(self.gene_symbols) == len(self.reference) or not all(
            self.probes.values()
        ):
            raise ValueError("its lists differ in length")
        if self.arrays and not self.arrays.chips:
            raise ValueError("the arrays have no chip")
        return self


def load_model(file: str) -> tuple[Formula, PreparationRecord]:
    model = Formula.load(file)
    try:
        return model, PreparationRecord.model_validate_json(json.dumps(model.preparation), strict=True)
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, ["preparation", *fault["loc"]]))
        raise InputError(f"{file} is damaged: {where}: {fault['msg']}") from None
