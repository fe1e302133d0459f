import json
import os
import re
import sys

from survsieve.cli import bundled
from survsieve.config.methods import methods_json
from survsieve.config.root import load_config
from survsieve.errors import InputError
from survsieve.fingerprint import PACKAGE, fingerprint, reached
from survsieve.io.freshness import check_records, note_run, placed_by_hand, set_aside, stamp
from survsieve.simulation.scores import write_scores

try:
    CONFIG = load_config(config, filter(os.path.isfile, workflow.configfiles))
except InputError as error:
    print(f"survsieve: {error}", file=sys.stderr)
    sys.exit(1)

SNAKEMAKE_MB = 350  # on a cluster, up to two Snakemake processes run beside a job's script
ENVIRONMENT = "../../envs/survsieve.yaml"
os.environ.update(SURVSIEVE_PACKAGE=str(PACKAGE))  # for that environment's post-deploy script
STUDIES = {study.name: study for study in CONFIG.simulations}
COHORTS = {cohort.name: cohort for cohort in CONFIG.cohorts}

EXTRA_TARGETS = []  # rule files append to it

# Without its records Snakemake takes any result as current, so each rule that reads no other result depends on this.
RECORDS = Path(".snakemake/survsieve/records")
if workflow.is_main_process:
    check_records(RECORDS, Path("results"))


def code_of(script):
    """A hash of a script and of all the library that it reaches, so that an edit reruns what it affects."""
    return fingerprint(reached(bundled(f"scripts/{script}.py")))


def users_stamp(files):
    """Snakemake misses a file that is replaced by an older one."""
    return stamp(
        *(file for file in files if not str(file).startswith(("results/", "resources/geo/", ".snakemake/")))
    )


def stamp_of(files):
    """A param, from an input function. Snakemake would not track one that was derived from `input` itself."""
    return lambda w: users_stamp(own.values() if isinstance(own := files(w), dict) else own)


def begin_run(jobs, running):
    note_run(RECORDS, Path("results"))
    current = {str(file) for job in jobs for file in (*job.input, *job.output)}
    for name in {
        Path(file).parts[2] for job in running for file in job.output if file.startswith("results/cohorts/")
    }:
        cohort = COHORTS[name]
        data = users_stamp(
            filter(
                None,
                [*cohort.files.values(), cohort.cel, cohort.cdf, cohort.frozen_vectors, cohort.gene_sets],
            )
        )
        built_from = [CONFIG.seed, cohort.as_json(), methods_json(methods_of(cohort).values()), data]
        built_from += [
            [own.as_json(), users_stamp(own.files.values())] for own in map(COHORTS.get, cohort.pool)
        ]
        built_from.append(cohort.geo and placed_by_hand("resources/geo", f"{cohort.geo}[-_]*", "GPL*"))
        if moved := set_aside(Path("results"), name, json.dumps(built_from), current):
            logger.info(
                f"survsieve: {len(moved)} outdated files of cohort {name} were moved to results/outdated"
            )


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


def for_job(amount, wildcards):
    """An amount is a number, or a function of the wildcards."""
    return amount(wildcards) if callable(amount) else amount


def memory(megabytes, per_input_mb=0):
    """A memory request that grows with the input and doubles with each retry."""
    return lambda wildcards, input, attempt: int(
        (SNAKEMAKE_MB + for_job(megabytes, wildcards) + (per_input_mb and per_input_mb * input.size_mb))
        * 2 ** (attempt - 1)
    )


def minutes(estimate):
    return lambda wildcards, attempt: int(for_job(estimate, wildcards) * 2 ** (attempt - 1))


def line_count(file):
    """0 until the file is made; a job's resources are worked out again once its inputs exist."""
    return Path(file).read_bytes().count(b"\n") if Path(file).exists() else 0


def figures(folder, category):
    """A report section's folder, with its figures listed in `snakemake --report`."""
    return report(
        directory(folder), patterns=["{figure}.png"], category=category, labels={"figure": "{figure}"}
    )


def methods_of(owner):
    return CONFIG.methods_of(owner)


def scenario_of(wildcards):
    scenarios = STUDIES[wildcards.study].scenarios
    if wildcards.scenario not in scenarios:
        raise WorkflowError(
            f"{wildcards.study} has no scenario {wildcards.scenario}; its first is {next(iter(scenarios))}"
        )
    return scenarios[wildcards.scenario]


def real_covariates(scenario):
    return {"cohort": f"results/cohorts/{scenario.cohort}/cohort.npz"} if scenario.cohort else {}


def scenario_cells(wildcards):
    return scenario_of(wildcards).n * scenario_of(wildcards).n_features


METHOD_FITS = {
    (kind, owner.name, name): method.fit
    for kind, owners in (("study", CONFIG.simulations), ("cohort", CONFIG.cohorts))
    for owner in owners
    for name, method in methods_of(owner).items()
}
FITS = {fit.id: fit.described() for fit in METHOD_FITS.values()}


wildcard_constraints:
    study=one_of(STUDIES),
    cohort=one_of(COHORTS),
    scenario="[^/]+",
    method=one_of({name for _, _, name in METHOD_FITS}),
    fit=one_of(FITS),
