"""Which arrays a cohort has, and fetching them and their chip's packages."""

import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote, urlsplit

from survsieve.config.arrays import ArraySources
from survsieve.errors import InputError
from survsieve.io.affymetrix.cel import parse_cel
from survsieve.io.affymetrix.cel_files import CelFile, CelOpener, find_cel_files, read_listing
from survsieve.io.affymetrix.cel_names import sample_name
from survsieve.io.atomic import atomic
from survsieve.io.download import download
from survsieve.io.files import listed
from survsieve.io.tsv import read_table
from survsieve.progress import progress

RESOURCES = Path("resources")


def local_arrays(source: str, geo_samples: str | None, excluded: Sequence[str]) -> list[CelFile]:
    """Beside a GEO series, a file belongs to the accession that its name starts with, as in GEO's raw archives."""
    cels = find_cel_files(source)
    if geo_samples:
        wanted = _geo_column(geo_samples, "files")
        cels = [cel._replace(sample=re.split(r"(?<=\d)\D", cel.sample)[0].upper()) for cel in cels]
        cels = [cel for cel in cels if cel.sample in wanted]
        if not cels:
            raise InputError(
                f"no file name in {source} starts with a sample of the series: {listed(wanted, 3)}"
            )
    return _chosen(cels, excluded)


def geo_arrays(geo_samples: str, geo_url: str, excluded: Sequence[str]) -> list[CelFile]:
    """Downloads what is not there yet. Only the path of each address is used: the host is always `geo_url`'s."""
    files, found = _geo_column(geo_samples, "files"), []
    for sample, addresses in files.items():
        paths = dict.fromkeys(urlsplit(address).path for address in addresses.split())
        found += [CelFile(sample, path) for path in paths if sample_name(unquote(path.rpartition("/")[2]))]
    if not found:
        raise InputError("GEO lists no CEL file for this series; use `summarization: submitted`, or give cel")
    if without := sorted(files.keys() - {cel.sample for cel in found}):
        print(f"GEO lists no CEL file for {listed(without)}", file=sys.stderr)
    cels = []
    for sample, path, _ in progress(_chosen(found, excluded), "CEL files"):
        plain_name = re.sub(r"[^\w.+-]", "_", unquote(path.rpartition("/")[2]))
        if not re.fullmatch(r"GSM\d+", sample):
            raise InputError(f"{sample!r} is not a GEO sample accession")
        target = RESOURCES / "geo" / "cel" / sample / plain_name
        url = f"{geo_url.rstrip('/')}/{path.lstrip('/').removeprefix('geo/')}"
        download(url, target, verify=_require_cel)
        cels.append(CelFile(sample, str(target)))
    return cels


def fetch_package(sources: ArraySources, chip: str, keys: list[str], key: str, copy: str) -> None:
    """Nothing is fetched unless the chip has a package for each of `keys`."""
    package = sources.packages_for(chip, keys)[key]
    target = RESOURCES / "bioconductor" / package.file
    download(f"{sources.bioconductor_url.rstrip('/')}/{package.file}", target, sha256=package.sha256)
    with atomic(copy) as partial:
        shutil.copyfile(target, partial)


def platform_of(geo_samples: str) -> str:
    return next(iter(_geo_column(geo_samples, "platform").values()))


def chip_of(listing: str) -> str:
    """That of the first array; each of the others is checked against the CDF when it is read."""
    first = read_listing(listing)[0]
    with CelOpener() as opener:
        return parse_cel(opener.read(first), str(first)).chip


def _geo_column(geo_samples: str, column: str) -> dict[str, str]:
    table = read_table(geo_samples, ["sample", column])
    return dict(zip(table["sample"], table[column], strict=True))


def _require_cel(file: Path) -> None:
    with CelOpener() as opener:
        parse_cel(opener.read(CelFile("", str(file))), file.name)


def _chosen(cels: list[CelFile], excluded: Sequence[str]) -> list[CelFile]:
    if unknown := sorted(set(excluded) - {cel.sample for cel in cels}):
        samples = listed((cel.sample for cel in cels), 5)
        raise InputError(f"exclude_arrays names {listed(unknown)}, but the samples are {samples}")
    chosen: dict[str, CelFile] = {}
    for cel in cels:
        if cel.sample not in excluded and (other := chosen.setdefault(cel.sample.lower(), cel)) is not cel:
            raise InputError(f"{other} and {cel} are both the sample {cel.sample}; remove one, or exclude it")
    if not chosen:
        raise InputError("exclude_arrays leaves no array")
    return list(chosen.values())
