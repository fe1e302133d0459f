"""Download the Bioconductor package with the CDF or the frozen vectors of a cohort's chip."""

from survsieve.config.arrays import ArraySources
from survsieve.job import logged
from survsieve.microarray.sources import chip_of, fetch_package, platform_of

with logged(snakemake.log[0]):
    given = snakemake.input
    chip = platform_of(given.samples) if given.get("samples") else chip_of(given.listing)
    sources = ArraySources.model_validate_json(snakemake.params.sources)
    fetch_package(sources, chip, snakemake.params.needed, snakemake.wildcards.key, snakemake.output.package)
