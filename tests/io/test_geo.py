import gzip
import io

import numpy as np
import pandas as pd
import pytest

import geo_fixtures as fake
from survsieve.errors import InputError
from survsieve.io import files
from survsieve.io.geo import series as geo
from survsieve.io.geo.annotation import read_symbols, symbol_column
from survsieve.io.geo.characteristics import field_table
from survsieve.io.geo.fetch import fetch_series, fetch_symbols, folder_url

pytestmark = pytest.mark.usefixtures("waits")
MATRIX = fake.series_matrix([["age: 50"], ["age: 60"]], {"007": [1.5, "null"], "NA": ["", -2]})
SYMBOLS = {"007": "A///B", "NA": "C /// D", "8": ""}
CLEAN_SYMBOLS = {"007": "A /// B", "NA": "C /// D", "8": ""}
SOFT = fake.family_soft(
    {
        "GSM1": ("GPL96", {"007": 1, "8": 2}),
        "GSM2": ("GPL96", {"8": 4, "007": 3, "NA": 5}),
        "GSM3": ("GPL97", {"x": 6}),
    },
    SYMBOLS,
)


@pytest.fixture(autouse=True)
def no_waits(monkeypatch):
    monkeypatch.setattr("survsieve.io.download.FIRST_WAIT", 0)


def saved(folder, content):
    (folder / "file").write_bytes(content if isinstance(content, bytes) else fake.packed(content))
    return folder / "file"


def values_of(file, platform=None):
    return geo.read_values(file, geo.read_series(file, platform))


def fields(*samples):
    table = field_table({f"GSM{i}": {"characteristics_ch1": cells} for i, cells in enumerate(samples)})
    return table.drop(columns="geo_accession").to_dict("list")


@pytest.mark.parametrize("block", [1, 37, 1 << 20])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_series_matrix(tmp_path, monkeypatch, block, newline):
    monkeypatch.setattr(files, "BLOCK_BYTES", block)
    file = saved(tmp_path, MATRIX.replace("\n", newline))
    expected = pd.DataFrame([[1.5, np.nan], [np.nan, -2]], ["007", "NA"], ["GSM1", "GSM2"])
    pd.testing.assert_frame_equal(values_of(file), expected)
    assert geo.read_series(file).raw_files.iloc[1].tolist() == [
        "GSM2",
        "GPL96",
        "ftp://127.0.0.1/GSM2.CEL.gz",
    ]


def test_characteristics_are_keyed_by_name():
    assert fields(["age: 5", "Sex:F", "seen: 12:30"], ["sex: M", "", "age:6"]) == {
        "age": ["5", "6"],
        "Sex": ["F", "M"],
        "seen": ["12:30", ""],
    }


def test_a_shared_prefix_is_dropped_unless_it_tells_fields_apart():
    found = fields(["Info: Stage: 3", "Info: Age: 9", "Age: 50"], ["Info: Stage:1"])
    assert found == {"Stage": ["3", "1"], "Info: Age": ["9", ""], "Age": ["50", ""]}


def test_packed_unnamed_and_repeated_characteristics():
    assert fields(["age: 5; os=3.5", "liver, left", "drug: a", "drug: b"]) == {
        "age": ["5"],
        "os": ["3.5"],
        "characteristics": ["liver, left"],
        "drug": ["a; b"],
    }


def test_soft_columns_are_stacked_by_probe(tmp_path):
    expected = pd.DataFrame({"GSM1": [1, 2, np.nan], "GSM2": [3.0, 4, 5]}, ["007", "8", "NA"])
    pd.testing.assert_frame_equal(values_of(saved(tmp_path, SOFT), "GPL96"), expected, check_index_type=False)


def bad_checksum(text):
    content = bytearray(fake.packed(text))
    content[-6] ^= 1
    return bytes(content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "neither a GEO series matrix nor a SOFT"),
        (b"<html>", "neither a GEO series matrix nor a SOFT"),
        (bad_checksum(SOFT), "damaged gzip"),
        (bad_checksum(MATRIX), "damaged gzip"),
        (fake.packed(MATRIX)[:-30], "cut short"),
        (MATRIX.removesuffix("!series_matrix_table_end\n"), "no end line"),
        (MATRIX[: MATRIX.index("!series_matrix")], "ends before its table"),
        (MATRIX.replace("1.5", "high"), "line 11, column 'GSM1' holds 'high'"),
        (
            MATRIX.replace(
                "!Sample_title", '!Sample_data_row_count\t"300000000"\t"300000000"\n!Sample_title'
            ),
            "limit",
        ),
        (SOFT.removesuffix("!sample_table_end\n"), "no end line"),
        (SOFT[: SOFT.index("^SAMPLE = GSM3")], "2 of 3 samples"),
        (SOFT, "several platforms; set platform to one of GPL96, GPL97"),
        (fake.series_matrix([["a: 1"]], {}), "no expression values"),
        (fake.annotation(SYMBOLS), "a platform, not a series"),
    ],
    ids=lambda value: "" if len(value) > 60 or isinstance(value, bytes) else value,
)
def test_refusals_name_the_true_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        values_of(saved(tmp_path, content))


def test_symbols_in_every_form(tmp_path):
    assert read_symbols(saved(tmp_path, fake.annotation(SYMBOLS))) == CLEAN_SYMBOLS
    assert read_symbols(saved(tmp_path, SOFT), "GPL96") == CLEAN_SYMBOLS
    assert read_symbols(saved(tmp_path, "probe,name\n007,A\n007,B\nNA,C///D\n8,\n")) == CLEAN_SYMBOLS
    assigned = fake.platform_table({"1": "NM_1 // A // x /// NM_2 // A // y", "2": "---"}, "gene_assignment")
    assert read_symbols(saved(tmp_path, "^PLATFORM = GPL1\n" + assigned)) == {"1": "A", "2": ""}
    with pytest.raises(InputError, match="describes GPL96, not GPL570"):
        read_symbols(saved(tmp_path, fake.annotation(SYMBOLS)), "GPL570")


def test_range_folders():
    assert folder_url("base/", "GSE10846") == "base/series/GSE10nnn/GSE10846"
    assert folder_url("base", "GPL96") == "base/platforms/GPLnnn/GPL96"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"<html>Try later", "web page"),
        (fake.packed(MATRIX)[:-30], "cut short"),
        (fake.packed(MATRIX.replace("GSE1234", "GSE9")), "holds GSE9"),
    ],
    ids=["page", "cut", "other"],
)
def test_a_bad_download_is_not_kept(tmp_path, body, cause):
    with fake.serve({fake.MATRIX_PATH: body}) as (url, _), pytest.raises(InputError, match=cause):
        fetch_series(url, "GSE1234", tmp_path)
    assert not list(tmp_path.iterdir())


def test_several_platforms_are_listed_and_one_is_fetched(tmp_path):
    folder = fake.MATRIX_PATH.rpartition("/")[0]
    page = b'<html><a href="GSE1234-GPL96_series_matrix.txt.gz"><a href="GSE1234-GPL97_series_matrix.txt.gz">'
    replies = {f"{folder}/": page, f"{folder}/GSE1234-GPL96_series_matrix.txt.gz": fake.packed(MATRIX)}
    with fake.serve(replies) as (url, _):
        for series in ("GSE1234", "GSE1234-GPL1"):
            with pytest.raises(InputError, match="set platform to one of GPL96, GPL97"):
                fetch_series(url, series, tmp_path)
        assert fetch_series(url, "GSE1234-GPL96", tmp_path).name == "GSE1234-GPL96_series_matrix.txt.gz"
        with pytest.raises(InputError, match=r"GSE99_series_matrix.*404.*Check the accession"):
            fetch_series(url, "GSE99", tmp_path)


def test_naming_the_only_platform_is_harmless(tmp_path):
    with fake.serve({fake.MATRIX_PATH: fake.packed(MATRIX)}) as (url, _):
        assert fetch_series(url, "GSE1234-GPL96", tmp_path).name == "GSE1234_series_matrix.txt.gz"
        with pytest.raises(InputError, match="no samples on GPL1; set platform to one of GPL96"):
            fetch_series(url, "GSE1234-GPL1", tmp_path)


def test_an_unpacked_file_placed_by_hand_needs_no_server(tmp_path):
    (tmp_path / "GSE1234_family.soft").write_text(SOFT)
    with fake.serve({}) as (url, asked):
        assert fetch_series(url, "GSE1234-GPL96", tmp_path).name == "GSE1234_family.soft"
        assert fetch_symbols(url, "GSE1234", "GPL96", tmp_path) == CLEAN_SYMBOLS
    assert not asked


def test_an_uncurated_platform_takes_its_symbols_from_the_series(tmp_path):
    with fake.serve({fake.FAMILY_PATH: fake.packed(SOFT)}) as (url, asked):
        assert fetch_symbols(url, "GSE1234", "GPL96", tmp_path) == CLEAN_SYMBOLS
    assert asked == [fake.ANNOT_PATH] * 4 + [fake.FAMILY_PATH]


@pytest.mark.parametrize(("name", "shape"), [("GSE14520-GPL571", (22268, 43)), ("GSE42872", (33297, 6))])
def test_real_matrices_equal_what_pandas_reads(shared_data, name, shape):
    file = shared_data / "geo" / f"{name}_series_matrix.txt.gz"
    table = gzip.decompress(file.read_bytes()).partition(b"table_begin\n")[2].partition(b"!series")[0]
    expected = pd.read_csv(io.BytesIO(table), sep="\t", index_col=0).rename(str)
    values = values_of(file)
    assert values.shape == shape
    pd.testing.assert_frame_equal(values, expected, check_names=False, rtol=1e-15, atol=0)


def test_real_series_without_values(shared_data):
    names = ("GSE62564_series_matrix.txt.gz", "GSE62564_family.soft.gz", "GSE195525_series_matrix.txt.gz")
    matrix, twin, _ = (geo.read_series(shared_data / "geo" / name).fields for name in names)
    pd.testing.assert_frame_equal(matrix, twin)
    assert len(matrix) == 498 and set(matrix["tissue"]) == {"neuroblastoma"}
    for name in names:
        with pytest.raises(InputError, match="no expression values"):
            values_of(shared_data / "geo" / name)


def test_real_soft_and_annotation_files(shared_data):
    folder = shared_data / "geo"
    assert values_of(folder / "GSE17183_family.soft.gz").shape == (100, 108)
    assert read_symbols(folder / "GSE17183_family.soft.gz")["1007_s_at"] == "DDR1 /// MIR4640"
    for name, count, probe, symbol in (
        ("GPL96.txt", 22283, "1053_at", "RFC2"),
        ("GPL97.annot", 22645, "200001_at", "CAPNS1"),
    ):
        symbols = read_symbols(folder / f"{name}.gz")
        assert (len(symbols), symbols[probe]) == (count, symbol)


@pytest.mark.parametrize(
    ("cell", "fields"),
    [
        ("Died(0=No,1=Yes) = 1", {"Died(0=No,1=Yes)": "1"}),
        ("status (1: dead; 0: alive): 1", {"status (1: dead; 0: alive)": "1"}),
        (
            "EVENT (0=censored; 1=any (local, distant) relapse: 0",
            {"EVENT (0=censored; 1=any (local, distant) relapse": "0"},
        ),
        ("grade [1=low, 3=high]: 3; age: 50", {"grade [1=low, 3=high]": "3", "age": "50"}),
        ("site: breast (side: left, size=2)", {"site": "breast (side: left, size=2)"}),
        ("site: breast (left; age: 50", {"site": "breast (left", "age": "50"}),
    ],
)
def test_characteristics_are_not_split_inside_brackets(cell, fields):
    table = field_table({"GSM1": {"characteristics_ch1": [cell]}})
    assert table.iloc[0, 1:].to_dict() == fields


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_carriage_return_inside_a_cell_ends_no_line(tmp_path, newline):
    text = fake.series_matrix([["note: one~scan"], ["note: two"]], {"p": [1, 2]})
    (tmp_path / "series").write_bytes(text.replace("\n", newline).replace("~", "\r").encode())
    series = geo.read_series(tmp_path / "series")
    assert series.fields["note"].tolist() == ["one scan", "two"]
    assert geo.read_values(tmp_path / "series", series).to_numpy().tolist() == [[1, 2]]


def test_a_passing_404_leaves_no_empty_symbol_table(tmp_path):
    found = (200, {}, fake.packed(fake.annotation({"p": "TP53"})))
    with fake.serve({fake.ANNOT_PATH: [(404, {}, b"")] * 4 + [(403, {}, b""), found]}) as (url, _):
        with pytest.raises(InputError, match=r"404.*annotation: none"):
            fetch_symbols(url, "GSE1234", "GPL96", tmp_path)
        assert fetch_symbols(url, "GSE1234", "GPL96", tmp_path) == {"p": "TP53"}


def test_which_columns_hold_symbols():
    assert symbol_column(["GENE_NAME", "GENE_SYM"]) == "GENE_SYM"
    assert (symbol_column(["GENE_NAME"]), symbol_column(["gene_name"])) == (None, "gene_name")
