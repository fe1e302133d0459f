"""A cBioPortal study, as a folder or as the archive that its site offers."""

import re
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath

import pandas as pd

from survsieve.cohort.sources.source import Measurements
from survsieve.cohort.sources.table import Table
from survsieve.errors import InputError
from survsieve.io.archives import Bundle
from survsieve.io.files import listed
from survsieve.io.tables.cells import read_text_table

_CLINICAL = re.compile(r"data_(bcr_)?clinical(_data)?(_patients?|_samples?)?\.(txt|tsv)(\.gz)?")
_PROFILE = re.compile(
    r"data_(?!.*(clinical|timeline|gene_panel|gene_matrix|resource|_genes_|fusions)|sv\.).*\.(txt|tsv)(\.gz)?"
)
_SEQUENCED = "cases_sequenced.txt"


class Cbioportal(Table):
    patient_column = "PATIENT_ID"

    @cached_property
    def _study(self) -> Bundle:
        return Bundle(self.files["cbioportal"], self._is_needed)

    def _is_needed(self, name: str) -> bool:
        named = self.settings.expression
        is_profile = name == PurePath(named).name if named else _PROFILE.fullmatch(name)
        return bool(is_profile or _CLINICAL.fullmatch(name) or name == _SEQUENCED)

    def _profile(self) -> str:
        study, named = self._study, self.settings.expression
        found = [name for name in study.names if _PROFILE.fullmatch(name)]
        if named and PurePath(named).name in study.names:
            return PurePath(named).name
        if named or len(found) != 1:
            lacks = f"has no {named!r}" if named else f"has {len(found)} profiles"
            raise InputError(
                f"{study.path} {lacks}; name one under expression: {listed(found, 40) or 'none'}"
            )
        return found[0]

    def read(self) -> Measurements:
        with self._study.member(profile := self._profile()) as file:
            found = self.read_file(str(file), f"{profile} of the cBioPortal study {self._study.path}")
        if found.lists_only_carriers and _SEQUENCED in self._study.names:
            with self._study.member(_SEQUENCED) as file:
                cases = (
                    file.read_text(encoding="utf-8").partition("case_list_ids:")[2].partition("\n")[0].split()
                )
            samples = list(dict.fromkeys([*found.values.columns, *cases]))
            found.notes.append(f"Samples in {_SEQUENCED} without any mutation count as 0 throughout.")
            return replace(found, values=found.values.reindex(columns=samples, fill_value=0.0))
        return found

    @cached_property
    def own_tables(self) -> dict[str, pd.DataFrame]:
        tables = {}
        for name in filter(_CLINICAL.fullmatch, self._study.names):
            with self._study.member(name) as file:
                tables[name] = read_text_table(file)
        if not tables and "clinical" not in self.files:
            raise InputError(
                f"{self._study.path} has no data_clinical_patient.txt: it is not a cBioPortal study"
            )
        return tables
