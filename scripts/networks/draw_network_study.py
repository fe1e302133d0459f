"""The report's chapter on a simulation of edge recovery."""

from survsieve.config.networks import RecoveryStudy
from survsieve.io.tsv import read_table
from survsieve.job import logged
from survsieve.report.section import Section
from survsieve.report.sections.network_study import add_recovery

with logged(snakemake.log[0]):
    study = RecoveryStudy.model_validate_json(snakemake.params.study)
    section = Section(snakemake.output.section, f"Network study {study.name}")
    add_recovery(section, study, read_table(snakemake.input.summary))
    section.save()
