"""A cohort's keys for raw arrays, and where the files that describe a chip come from."""

from typing import Literal, Self

from pydantic import Field, model_validator

from survsieve.config.base import Name, Settings
from survsieve.errors import InputError

Estimator = Literal["single", "batch", "bioconductor"]


class ArrayKeys(Settings):
    """Keys of a cohort."""

    summarization: Literal["submitted", "rma", "frma"] = Field(
        "submitted", description="Use the values as given, or compute them from CEL files by RMA or fRMA."
    )
    cel: str | None = Field(None, min_length=1, description="A folder or a tar of CEL files, gzipped or not.")
    cdf: str | None = Field(
        None,
        min_length=1,
        description="The chip's layout: a text or binary CDF, or Bioconductor's .rda or package tarball. "
        "Left out, it is fetched for the chips in `chip_packages`.",
    )
    chip: str | None = Field(
        None,
        min_length=1,
        description="The chip type as the CEL files spell it, where the CDF has another name, as custom CDFs do.",
    )
    exclude_arrays: tuple[str, ...] = Field(
        (), description="Samples whose arrays are left out, such as failed scans."
    )
    frozen_vectors: str | None = Field(
        None,
        min_length=1,
        description="fRMA's vectors: a trained vectors.npz, or Bioconductor's .rda or package tarball. "
        "Left out, they are fetched for the chips in `chip_packages`.",
    )
    train_vectors: bool = Field(
        False, description="Train fRMA's vectors on this cohort's `batches`, into its arrays/vectors.npz."
    )
    batches: str | None = Field(
        None,
        min_length=1,
        description="A table with the columns sample and batch, for training and for the batch estimator.",
    )
    frma_estimator: Estimator = Field(
        "single",
        description="single: each array alone. batch: the arrays of a batch together (all of them, without "
        "`batches`). bioconductor: as the frma package, whose update leaves the probe effects in.",
    )

    @model_validator(mode="after")
    def _array_keys_agree(self) -> Self:
        frma_keys = ["frozen_vectors", "train_vectors", "batches", "frma_estimator"]
        unused = {
            "submitted": ["cel", "cdf", "chip", "exclude_arrays", *frma_keys],
            "rma": frma_keys,
            "frma": [],
        }
        for key in unused[self.summarization]:
            if getattr(self, key) != ArrayKeys.model_fields[key].default:
                needed = "frma" if key in frma_keys else "rma or frma"
                raise ValueError(f"{key} needs `summarization: {needed}`")
        if self.summarization != "submitted" and not (self.cel or getattr(self, "geo", None)):
            raise ValueError(f"summarization {self.summarization} needs CEL files: give cel or geo")
        if self.train_vectors and self.frozen_vectors:
            raise ValueError("give train_vectors or frozen_vectors, not both")
        if self.train_vectors and not self.batches:
            raise ValueError("train_vectors needs batches, a table with the columns sample and batch")
        if self.batches and not (self.train_vectors or self.frma_estimator == "batch"):
            raise ValueError("batches is used only with train_vectors or `frma_estimator: batch`")
        return self

    @property
    def files_to_fetch(self) -> list[str]:
        """The keys that a chip's packages must stand in for."""
        if self.summarization == "submitted":
            return []
        no_vectors = self.summarization == "frma" and not (self.frozen_vectors or self.train_vectors)
        return ["cdf"] * (self.cdf is None) + ["frozen_vectors"] * no_vectors


class Package(Settings):
    file: Name = Field(description="The tarball's name under `bioconductor_url`.")
    sha256: str = Field(pattern="^[0-9a-f]{64}$", description="Its checksum.")


class ChipPackages(Settings):
    chip: str = Field(description="The chip type, as CEL files spell it.")
    platform: str | None = Field(None, description="Its GEO platform.")
    cdf: Package = Field(description="The package with its layout.")
    frozen_vectors: Package | None = Field(None, description="The package with its frozen vectors.")


PLUS_2 = {
    "chip": "HG-U133_Plus_2",
    "platform": "GPL570",
    "cdf": {
        "file": "hgu133plus2cdf_2.18.0.tar.gz",
        "sha256": "29f504f0133a0e18c096c8104999db63fcacdff7e86b8a9035318b4d59ddc90e",
    },
    "frozen_vectors": {
        "file": "hgu133plus2frmavecs_1.5.0.tar.gz",
        "sha256": "0c1053763530e22741bdc68846daac86b48913d56b8c3e490174d4de31246fe4",
    },
}


class ArraySources(Settings):
    """Top-level keys."""

    bioconductor_url: str = Field(
        "https://www.bioconductor.org/packages/3.18/data/annotation/src/contrib",
        pattern="^https?://",
        description="The folder of Bioconductor's annotation packages, or a mirror of it.",
    )
    chip_packages: list[ChipPackages] = Field(
        [PLUS_2],
        validate_default=True,
        description="The chips whose CDF and frozen vectors are fetched when a cohort names none.",
    )
    array_jobs: int = Field(
        4, ge=1, le=256, description="How many parallel jobs share a cohort's arrays in fRMA."
    )

    def packages_for(self, chip: str, keys: list[str]) -> dict[str, Package]:
        """The package that stands in for each key, for a chip type or a GEO platform."""
        known = next((entry for entry in self.chip_packages if chip in (entry.chip, entry.platform)), None)
        packages = {key: package for key in keys if (package := getattr(known, key, None))}
        advice = {
            "cdf": "No CDF is known for {}: give its file as cdf.",
            "frozen_vectors": "No frozen vectors are known for {}: give frozen_vectors, set train_vectors, "
            "or use `summarization: rma`.",
        }
        if missing := [advice[key].format(chip) for key in keys if key not in packages]:
            raise InputError(" ".join(missing))
        return packages

    @model_validator(mode="after")
    def _platforms_are_known(self) -> Self:
        for cohort in getattr(self, "cohorts", ()):
            if cohort.platform:
                self.packages_for(cohort.platform, cohort.files_to_fetch)
        return self
