import gzip
import tarfile

import numpy as np
import pytest
import rdata

import affymetrix as affy
from survsieve.errors import InputError
from survsieve.io.affymetrix import binary
from survsieve.io.affymetrix.cdf import chip_key, read_cdf
from survsieve.io.affymetrix.cel import parse_cel
from survsieve.io.affymetrix.cel_files import CelOpener, find_cel_files
from survsieve.io.affymetrix.r_objects import parse_r_data

SCAN = np.arange(12 * 7).reshape(12, 7) * 2.5 + 40  # not square, so that swapped sides show
LAYOUT = affy.make_layout([1, 3, 3, 5], 7, 12)
CELS = [affy.text_cel, affy.xda_cel, affy.calvin_cel]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("write", CELS)
def test_every_cel_format_gives_the_scan(write, pack):
    cel = parse_cel(pack(write(SCAN)), "a.CEL")
    assert (cel.chip, cel.columns, cel.rows) == ("Toy", 7, 12)
    np.testing.assert_array_equal(cel.intensity, SCAN.ravel())


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("write", CELS)
def test_a_truncated_cel_is_named(write, pack):
    data = pack(write(SCAN))
    for size in range(30, int(0.95 * len(data)), 37):
        with pytest.raises(InputError, match=r"a\.CEL: the file is cut short"):
            parse_cel(data[:size], "a.CEL")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<html>Not found</html>", "not a CEL file"),
        (affy.binary_cdf(LAYOUT), "not a CEL file"),
        (affy.calvin_cel(SCAN, kind=b"affymetrix-expression-probeset-analysis"), "another Affymetrix file"),
        (affy.xda_cel(SCAN).replace(b".1sq", b"    "), "no chip type"),
        (affy.text_cel(SCAN).replace(b"  1\t  0\t", b"  2\t  0\t"), "listed twice"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mislabelled_file_is_named(data, cause):
    with pytest.raises(InputError, match=f"a.CEL: .*{cause}"):
        parse_cel(data, "a.CEL")


def test_unpacking_stops_at_the_limit(monkeypatch):
    monkeypatch.setattr(binary, "MAX_BYTES", 2**20)
    with pytest.raises(InputError, match="limit of 1 MiB"):
        parse_cel(gzip.compress(bytes(2**21)), "a.CEL.gz")


@pytest.mark.parametrize("write", [affy.text_cdf, affy.binary_cdf])
def test_cdf_formats_give_the_layout_and_refuse_a_part(write, tmp_path):
    file, data = tmp_path / "Toy.cdf", write(LAYOUT)
    file.write_bytes(data)
    layout = read_cdf(file)
    assert (layout.columns, layout.rows, chip_key(layout.chips[0])) == (7, 12, "toy")
    for part in ("probe_sets", "sizes", "cells"):
        np.testing.assert_array_equal(getattr(layout, part), getattr(LAYOUT, part))
    for size in range(10, len(data) - 10, 23):
        file.write_bytes(data[:size])
        with pytest.raises(InputError, match=r"Toy\.cdf: the file is cut short"):
            read_cdf(file)


def test_a_package_written_by_r_and_its_rda(tmp_path):
    values = affy.toy_values()
    expected = dict(zip(values["sets"], np.split(values["cells"], np.cumsum(values["sizes"])), strict=False))
    (tmp_path / "renamed.rda").write_bytes(affy.package_data(affy.TOY_CDF))
    for layout in (read_cdf(affy.TOY_CDF), read_cdf(tmp_path / "renamed.rda")):
        assert (layout.chips[0], layout.columns, len(layout.sizes)) == ("toycdf", 320, len(expected))
        assert layout.cells.tolist() == [
            cell for name in layout.probe_sets for cell in sorted(expected[name])
        ]
    with pytest.raises(InputError, match="a CDF is one environment"):
        read_cdf(affy.TOY_VECTORS)


def test_r_data_agrees_with_a_general_reader():
    data = affy.package_data(affy.TOY_VECTORS)
    theirs = rdata.parser.parse_data(data).object.value[0].value[:6]
    ours = parse_r_data(binary.decompressed(data))["toyfrmavecs"].values[:6]
    for own, other in zip(ours, theirs, strict=True):
        np.testing.assert_array_equal(own.values, other.value)
        names = [name.value.decode() for name in other.attributes.value[0].value]
        assert [name.replace("1e+05", "100000") for name in own.attributes["names"].values] == [
            name.replace("1e+05", "100000") for name in names
        ]


@pytest.mark.parametrize("name", ["HG-U133_Plus_2", "hgu133plus2cdf_2.18.0.tar.gz", "HG-U133_Plus_2.CDF.gz"])
def test_spellings_of_a_chip(name):
    assert chip_key(name) == "hgu133plus2"
    assert chip_key("HG-U133A_2") != chip_key("HG-U133A")


@pytest.mark.parametrize("mode", ["w", "w:gz"])
def test_only_the_cel_files_of_a_tar_are_read(mode, tmp_path):
    files = {"raw/b.cel.gz": b"b", "raw/b.CHP.gz": b"", "raw/._b.cel.gz": b"", "a.1.CEL": b"a"}
    (tmp_path / "raw.tar").write_bytes(affy.tar_of(files, mode))
    with CelOpener() as opener:
        found = [(cel.sample, opener.read(cel)) for cel in find_cel_files(str(tmp_path / "raw.tar"))]
    assert found == [("b", b"b"), ("a.1", b"a")]


@pytest.mark.parametrize("size", [700, 1536, 1600])
def test_a_truncated_tar_never_loses_an_array_silently(size, tmp_path):
    (tmp_path / "raw.tar").write_bytes(affy.tar_of({"a.CEL": b"a" * 1024, "b.CEL": b"b"})[:size])
    with pytest.raises(InputError, match=r"raw\.tar: the file is cut short"):
        find_cel_files(str(tmp_path / "raw.tar"))


@pytest.mark.parametrize(("kind", "size"), [(tarfile.GNUTYPE_LONGNAME, 2**40), (tarfile.REGTYPE, -512)])
def test_a_tar_header_with_a_false_size_is_refused(kind, size, tmp_path):
    header = tarfile.TarInfo("b.CEL")
    header.type, header.size = kind, size
    first = affy.tar_of({"a.CEL": b"a"})[:1024]
    (tmp_path / "raw.tar").write_bytes(first + header.tobuf(tarfile.GNU_FORMAT) + bytes(2048))
    with pytest.raises(InputError, match=r"raw\.tar: the file is cut short or damaged"):
        find_cel_files(str(tmp_path / "raw.tar"))


def test_sources_without_arrays(tmp_path):
    (tmp_path / "raw.zip").write_bytes(b"PK\3\4")
    for name, cause in {
        "": "holds no file named",
        "raw.zip": "folder or a tar",
        "gone": "No such file",
    }.items():
        with pytest.raises(InputError, match=cause):
            find_cel_files(str(tmp_path / name))


def test_real_files_agree_across_formats(shared_data):
    folder = shared_data / "affy" / "test3"
    text, calvin = (
        parse_cel((folder / form / "Test3-1-121502.CEL").read_bytes(), form)
        for form in ("cel_text", "cel_calvin")
    )
    assert text.chip == calvin.chip == "Test3"
    np.testing.assert_array_equal(text.intensity.astype(np.float32), calvin.intensity)
    first, second = (read_cdf(folder / form / "Test3.CDF") for form in ("cdf_text", "cdf_xda"))
    assert len(first.sizes) == 345
    np.testing.assert_array_equal(first.cells, second.cells)


def test_a_text_cel_may_list_only_the_means():
    scan = np.arange(12.0).reshape(3, 4) + 20
    short = affy.text_cel(scan).replace(b"\tSTDV\tNPIXELS", b"").replace(b"\t9.9\t 16", b"")
    assert parse_cel(short, "short.CEL").intensity.tolist() == scan.ravel().tolist()
