"""Seeded fuzzing of every reader. SURVSIEVE_FUZZ sets the number of damaged copies of each file."""

import gzip
import os
import tracemalloc
from contextlib import suppress

import numpy as np
import pytest

import affymetrix as affy
from survsieve.errors import InputError
from survsieve.io.affymetrix.binary import decompressed
from survsieve.io.affymetrix.cdf import read_cdf
from survsieve.io.affymetrix.cel_files import CelOpener, find_cel_files
from survsieve.microarray.probes import read_probes
from survsieve.microarray.vectors import read_vectors

COPIES = int(os.environ.get("SURVSIEVE_FUZZ", "40"))
LAYOUT = affy.make_layout([5] * 12, 12, 14)
SCAN = np.round(np.random.default_rng(0).lognormal(5, 1, (14, 12)))
TOY = read_cdf(affy.TOY_CDF)
LIES = [
    b"\xff\xff\xff\x7f",
    b"\x7f\xff\xff\xff",
    b"\xff" * 4,
    bytes(4),
    b"\x80\0\0\0",
    b"\0\0\0\xff",
    b"9" * 4,
]


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.integers(1, 4)):
        at = int(len(data) * rng.random() ** 3)  # mostly in the header
        match rng.integers(6):
            case 0:
                del data[at : at + int(rng.integers(1, 2 * len(data) + 2))]
            case 1:
                data[at:at] = b"9" * int(rng.integers(1, 12))
            case 2 | 3:
                data[at : at + 1] = rng.bytes(1)
            case _:
                data[at : at + 4] = LIES[rng.integers(len(LIES))]
    return bytes(data)


def cel(file):
    read_probes(file.read_bytes(), file.name, LAYOUT)


def tar(file):
    with CelOpener() as opener:
        for member in find_cel_files(str(file)):
            opener.read(member)


def vectors(file):
    read_vectors(file, TOY)


CASES = {
    "text CEL": (cel, affy.text_cel(SCAN)),
    "XDA CEL": (cel, affy.xda_cel(SCAN)),
    "Calvin CEL": (cel, affy.calvin_cel(SCAN)),
    "gzipped CEL": (cel, gzip.compress(affy.xda_cel(SCAN), mtime=0)),
    "tar": (tar, affy.tar_of({"a.CEL": b"a" * 600, "long" * 40 + ".CEL": b"b"})),
    "text CDF": (read_cdf, affy.text_cdf(LAYOUT)),
    "binary CDF": (read_cdf, affy.binary_cdf(LAYOUT)),
    "R CDF": (read_cdf, decompressed(affy.package_data(affy.TOY_CDF))),
    "package": (read_cdf, decompressed(affy.TOY_CDF.read_bytes())),
    "R vectors": (vectors, decompressed(affy.package_data(affy.TOY_VECTORS))),
    "own vectors": (vectors, (affy.REFERENCE / "vectors_format_1.npz").read_bytes()),
}


@pytest.mark.parametrize("case", CASES)
def test_damage_gives_a_result_or_an_input_error(case, tmp_path):
    (read, data), file, rng = CASES[case], tmp_path / "file", np.random.default_rng(1)
    file.write_bytes(data)
    read(file)
    tracemalloc.start()
    try:
        for _ in range(COPIES):
            file.write_bytes(damaged(data, rng))
            with suppress(InputError):
                read(file)
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()
