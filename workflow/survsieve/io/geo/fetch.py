"""Where GEO keeps a series and its annotation. Files are stored under GEO's own names."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from survsieve.errors import InputError
from survsieve.io.download import NotFoundError, download
from survsieve.io.geo import soft
from survsieve.io.geo.annotation import read_symbols
from survsieve.io.geo.series import read_series, several_platforms, verify_series


def folder_url(base: str, accession: str) -> str:
    kind = {"GSE": "series", "GPL": "platforms"}[accession[:3]]
    return f"{base.rstrip('/')}/{kind}/{accession[:3]}{accession[3:-3]}nnn/{accession}"


def _family_url(base: str, accession: str) -> str:
    return f"{folder_url(base, accession)}/soft/{accession}_family.soft.gz"


def _stored(url: str, folder: Path) -> Path:
    """Browsers may unpack what they download, so a copy placed by hand need not end in .gz."""
    file = folder / url.rpartition("/")[2]
    return file.with_suffix("") if not file.exists() and file.with_suffix("").exists() else file


def fetch_series(base: str, series: str, folder: Path) -> Path:
    """`series` is GSE10846, or GSE14520-GPL571. The SOFT file stands in where there is no series matrix."""
    accession, _, platform = series.partition("-")
    matrices = f"{folder_url(base, accession)}/matrix/"
    urls = [f"{matrices}{name}_series_matrix.txt.gz" for name in dict.fromkeys((series, accession))]
    family, missing = _family_url(base, accession), []
    for url in sorted([*urls, family], key=lambda url: not _stored(url, folder).exists()):
        file = _stored(url, folder)
        if url == family and not file.exists() and (platforms := _listed_platforms(matrices)):
            raise several_platforms(accession, platforms, platform)
        try:
            download(url, file, verify=partial(verify_series, accession=accession))
        except NotFoundError as error:
            missing.append(error)
            continue
        read_series(file, platform or None)  # refuses the wrong platform
        return file
    raise InputError(f"{missing[0]}. Check the accession, and set platform if the series has several")


def _listed_platforms(url: str) -> set[str]:
    with TemporaryDirectory() as folder, suppress(InputError):
        page = Path(folder) / "listing.html"
        download(url, page)
        return set(re.findall(r"-(GPL\d+)_series_matrix", page.read_text("utf-8", "replace")))
    return set()


def fetch_symbols(base: str, accession: str, platform: str, folder: Path) -> dict[str, str]:
    """From the curated annotation, or else from the platform's table in the series' SOFT file.

    The platform's own SOFT file is never fetched: it holds every sample ever run on that platform.
    """
    if not re.fullmatch(r"GPL\d+", platform):
        return {}
    urls = [f"{folder_url(base, platform)}/annot/{platform}.annot.gz", _family_url(base, accession)]
    for url in sorted(urls, key=lambda url: not _stored(url, folder).exists()):
        try:
            download(url, file := _stored(url, folder), verify=partial(_verify_platform, platform=platform))
        except InputError as error:
            failure = error
            if not isinstance(error, NotFoundError):
                break
        else:
            return read_symbols(file, platform)
    # Every series has a SOFT file, so its absence is a fault of the moment, and no reason to keep no symbols.
    raise InputError(f"{failure}. Try again, or set `annotation: none` to go on without gene symbols")


def _verify_platform(file: Path, platform: str) -> None:
    for _ in soft.entries(file):
        pass
    soft.platform_entry(file, platform)
