from survsieve.config.cohorts import Preparation, SampleKeys, SourceKeys

GEO_CODE = fingerprint(*(f"io/{name}.py" for name in ("geo", "soft", "characteristics", "files", "tsv")))
SOURCE_CODE = fingerprint("data.py", "config/cohorts.py", "cohort", "io")


def cohort_keys(group):
    return lambda wildcards: COHORTS[wildcards.cohort].as_json(*group.model_fields)


def cohort_files(*roles):
    """An input function: those of a cohort's files that have these roles, by role."""

    def files(wildcards):
        cohort = COHORTS[wildcards.cohort]
        known = {
            "series": cohort.geo and f"resources/geo/{cohort.series}/series",
            "symbols": cohort.takes_geo_symbols and f"resources/geo/{cohort.series}/symbols.tsv",
            "arrays": cohort.from_arrays and f"results/cohorts/{cohort.name}/arrays/expression.parquet",
            "expression": cohort.expression,
            "clinical": cohort.clinical,
            "annotation": cohort.annotation != "none" and cohort.annotation,
        }
        return {role: file for role, file in known.items() if file and role in (roles or known)}

    return files
