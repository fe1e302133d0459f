"""The `survsieve` command."""

import argparse
import shutil
from importlib.metadata import version
from pathlib import Path
from typing import Any

from survsieve.errors import InputError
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


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="survsieve", description="Set up the survsieve workflow, or use a model that it made."
    )
    parser.add_argument("--version", action="version", version=version("survsieve"))
    commands = parser.add_subparsers(dest="command", required=True)
    about = "write a Snakefile, the configs and the cluster profiles"
    commands.add_parser("init", help=about, description=about).add_argument(
        "folder", type=Path, help="where to write them; nothing is overwritten"
    )
    about = "score new patients with a saved risk model"
    add = commands.add_parser("predict", help=about, description=about).add_argument
    add("model", help="a model's file, such as results/cohorts/NAME/model/panel.json")
    add(
        "expression",
        help="the new values, of the kind that the model was trained on: a table with samples in rows or in columns, "
        "a STAR file or download from GDC, a cBioPortal profile, a GEO series matrix, a MAF, an .h5ad file, or a CEL "
        "file, folder or tar",
    )
    several: dict[str, Any] = {"action": "append", "default": []}
    add(
        "--clinical",
        **several,
        metavar="FILE",
        help="a table of the model's clinical columns; may be repeated",
    )
    add(
        "-o", "--output", metavar="FILE", help="a .tsv or .csv file for the risks; left out, they are printed"
    )
    add(
        "--horizons",
        nargs="+",
        type=float,
        metavar="TIME",
        help="the times of the risks, in the model's unit",
    )
    add(
        "--rescale",
        action="store_true",
        help="for another platform or scale: give each feature, among these patients, its training mean and spread",
    )
    add("--sample", metavar="ID", help="the id of the one patient in a file that does not name them")
    add("--id-column", metavar="NAME", help="the column of sample ids; left out, the one that matches")
    add("--sheet", metavar="NAME", help="the sheet to read in a workbook that has several")
    add("--missing", **several, metavar="VALUE", help="a clinical value that means missing; may be repeated")
    add(
        "--vectors", metavar="FILE", help="for CEL files: the frozen vectors, if not in arrays/ beside model/"
    )
    add(
        "--cdf", metavar="FILE", help="for CEL files: the chip's layout, unless the vectors are a vectors.npz"
    )
    return parser


def main(arguments: list[str] | None = None) -> None:
    parser = make_parser()
    given = vars(parser.parse_args(arguments))
    try:
        if given.pop("command") == "init":
            init(folder := given["folder"])
            print(f"Edit {folder / 'config' / 'config.yaml'}, then run `snakemake --cores 2` in {folder}.")
        else:
            from survsieve.new_patients.command import Request, predict  # loads pandas

            predict(Request(**given))
    except (InputError, OSError) as error:
        parser.exit(1, f"survsieve: {error}\n")
