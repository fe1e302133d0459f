"""The `survsieve` command."""

import argparse
import shutil
from importlib.metadata import version
from pathlib import Path

from survsieve.fingerprint import PACKAGE

SNAKEFILE = """from survsieve.cli import bundled

# This config would otherwise be merged into one given with --configfile.
if not workflow.configfiles:

    configfile: Path(workflow.basedir) / "config" / "config.yaml"


include: bundled("workflow/Snakefile")


rule default:
    default_target: True
    input:
        rules.all.input,
"""


def bundled(relative: str) -> Path:
    """A file of the workflow: the checkout's own in an editable install, else the wheel's copy."""
    in_checkout = (PACKAGE.parent / "rules" / "common.smk").is_file()
    return (PACKAGE.parents[1] if in_checkout else PACKAGE.parent / "survsieve_workflow") / relative


def init(folder: Path) -> None:
    """Write a Snakefile, the configs and the cluster profiles. Nothing is overwritten."""
    copies = {"config": "config", "profiles": "workflow/profiles", "profiles/default": "profiles/default"}
    for name in ("Snakefile", *copies):
        if (folder / name).exists():
            raise FileExistsError(f"{folder / name} already exists; nothing was written")
    folder.mkdir(parents=True, exist_ok=True)
    for name, source in copies.items():
        for file in filter(Path.is_file, bundled(source).rglob("*")):
            target = folder / name / file.relative_to(bundled(source))
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)  # not its mode: the installed copy may be read-only
    (folder / "Snakefile").write_text(SNAKEFILE, encoding="utf-8")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="survsieve", description="Set up a folder for the survsieve workflow."
    )
    parser.add_argument("--version", action="version", version=version("survsieve"))
    command = parser.add_subparsers(dest="command", required=True).add_parser(
        "init", help="write a Snakefile and a config"
    )
    command.add_argument("folder", type=Path)
    folder = parser.parse_args(arguments).folder
    try:
        init(folder)
    except OSError as error:
        parser.exit(1, f"survsieve: {error}\n")
    print(f"Edit {folder / 'config' / 'config.yaml'}, then run `snakemake --cores 2` in {folder}.")
