import gzip

import numpy as np
import pandas as pd
import pytest

from shortcuts import read_matrix
from survsieve.errors import InputError
from survsieve.io import files
from survsieve.io.tables import text_matrix
from survsieve.io.tables.cells import read_text_table
from survsieve.io.tables.matrix import read_labelled_matrix, write_expression

CLEAN = "gene,s1,s2,s3\n007,1.5,-2,3.25\nNA,4,,0.125\n2-Sep,7,8,9\n"
EXPECTED = pd.DataFrame(
    [[1.5, -2, 3.25], [4, np.nan, 0.125], [7, 8, 9]], ["007", "NA", "2-Sep"], ["s1", "s2", "s3"]
)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED_AS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": EUROPEAN,
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "byte-order mark": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "title rows": "Table S1, final\n\n" + CLEAN,
    "padded title": "Table S1;;;\nMade;today;;\n;;;\n" + EUROPEAN,
    "wide title": "Exported,by,me\n" + CLEAN,
    "comments": "# a, b, c, d\n" + CLEAN,
    "header as a comment": "#" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "spaces": CLEAN.replace(",", " , "),
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "ids last": "".join(",".join([*row[1:], row[0]]) + "\n" for row in (x.split(",") for x in CLEAN.split())),
    "R row names": CLEAN.removeprefix("gene,"),
    "missing as text": CLEAN.replace(",,", ",#N/A,").replace("-2", "\u22122e0"),
}


def saved(folder, content):
    (folder / "table").write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / "table"


@pytest.mark.parametrize("form", SAVED_AS)
def test_text_as_people_save_it(tmp_path, form):
    file = saved(tmp_path, SAVED_AS[form])
    pd.testing.assert_frame_equal(read_matrix(file), EXPECTED)
    cells = read_text_table(file)
    assert cells.iloc[:, -1 if form == "ids last" else 0].tolist() == ["007", "NA", "2-Sep"]
    assert cells["s3"].tolist() == ["3.25", "0.125", "9"]


def test_gzip_xlsx_and_parquet(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"read me": ["see the next sheet"]}).to_excel(book, sheet_name="notes")
        EXPECTED.to_excel(book, sheet_name="data", startrow=2, startcol=1)
    EXPECTED.to_parquet(tmp_path / "a.parquet")
    EXPECTED.reset_index().to_parquet(tmp_path / "b.parquet")
    saved(tmp_path, gzip.compress(CLEAN.encode()))
    for file in tmp_path.iterdir():
        pd.testing.assert_frame_equal(read_matrix(file), EXPECTED)
        assert read_text_table(file)["s2"].tolist() == ["-2", "", "8"]


def test_ids_are_optional_and_further_labels_are_kept_apart(tmp_path):
    assert read_matrix(saved(tmp_path, "a,b\n1,2\n3,4\n")).to_dict() == {
        "a": {"1": 1, "2": 3},
        "b": {"1": 2, "2": 4},
    }
    values, text = read_labelled_matrix(
        saved(tmp_path, ',probe,Symbol,Entrez_Gene_Id,s1\n1,p,"A, B",77,2.5\n')
    )
    assert values.to_dict() == {"s1": {"p": 2.5}}
    assert text["Symbol"].tolist() == ["A, B"]


@pytest.mark.parametrize("seed", range(5))
def test_every_number_is_read_as_python_reads_it(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(files, "BLOCK_BYTES", 500)
    rng = np.random.default_rng(seed)
    numbers = rng.normal(size=(300, 7)) * 10.0 ** rng.integers(-8, 18, (300, 7))
    cells = [[format(x, f".{rng.integers(18)}{rng.choice(list('ffeg'))}") for x in row] for row in numbers]
    text = "id,a,b,c,d,e,f,g\n" + "".join(f"g{i},{','.join(row)}\n" for i, row in enumerate(cells))
    assert read_matrix(saved(tmp_path, text)).to_numpy().tolist() == [list(map(float, row)) for row in cells]


def test_long_numbers_are_rounded_correctly(tmp_path):
    rng = np.random.default_rng(1)
    digits = [str(number) for number in rng.integers(2**53, 10 ** rng.integers(16, 19, 20_000))]
    cells = [
        f"{text[:at]}.{text[at:]}" for text, at in zip(digits, rng.integers(0, 18, len(digits)), strict=True)
    ]
    cells += [
        "4503599627370497.5",
        "4503599627370498.5",
        "0.99999999999999994",
        "1.00000000000000012",
    ]  # ties, edges
    values = read_matrix(saved(tmp_path, "id,a\n" + "".join(f"g,{cell}\n" for cell in cells)))
    assert values["a"].tolist() == list(map(float, cells))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("gene,s1,s2\n", "no rows"),
        ("just\nwords\n", "only one column"),
        ("<html><table>", "web page"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (CLEAN.replace("NA", "é").encode("cp1252"), "not UTF-8"),
        (gzip.compress(CLEAN.encode())[:-12], "cut short"),
        (b"PK\x03\x04 broken", "not a readable workbook"),
        (b"PAR1 broken", "damaged Parquet"),
        (CLEAN.replace("1.5", "low"), "line 2, column 's1' holds 'low', which is not a number"),
        ("gene,s1,s2\n,1,2\n,3,4\n", "no ids in column 'gene'"),
        (CLEAN + "x,1\n", "line 5: 2 cells under a header of 4"),
        (CLEAN + "x,1,2,3,4\n", "line 5: 5 cells under a header of 4"),
        (CLEAN.replace("NA", '"NA'), "line 3"),
        ("gene\ts1\ts2\na\t1,234\t2\n", "no thousands separators"),
        (EUROPEAN.replace("8", "1.234"), "one kind of decimal mark"),
    ],
)
def test_refusals_name_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read_matrix(saved(tmp_path, content))


def test_points_group_thousands_in_a_table_with_decimal_commas(tmp_path):
    table = read_text_table(saved(tmp_path, "id;days;ldh;note\na;1.234;1,5;x, y\nb;56;2;z.\n"))
    assert table.to_numpy().tolist() == [["a", "1234", "1.5", "x, y"], ["b", "56", "2", "z."]]


def test_a_point_that_may_group_thousands_is_not_guessed(tmp_path):
    with pytest.raises(InputError, match=r"column 'days': is the point in 1\.234"):
        read_text_table(saved(tmp_path, "id;days\na;1.234\nb;876\n"))
    assert read_text_table(saved(tmp_path, "id;years\na;1.234\nb;2\n"))["years"].tolist() == ["1.234", "2"]


def test_size_limits(tmp_path, monkeypatch):
    with (tmp_path / "huge").open("wb") as handle:
        handle.truncate(files.MAX_FILE_BYTES + 1)  # sparse
    with pytest.raises(InputError, match="limit of 8,000 MB"):
        read_matrix(tmp_path / "huge")
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 10_000)
    with pytest.raises(InputError, match="larger than the limit"):
        read_matrix(saved(tmp_path, gzip.compress((CLEAN + "a,1,2,3\n" * 10_000).encode())))
    monkeypatch.setattr(files, "MAX_VALUES", 8)
    EXPECTED.to_parquet(tmp_path / "a.parquet")
    for file in (saved(tmp_path, CLEAN), tmp_path / "a.parquet"):
        with pytest.raises(InputError, match="limit of 8 values"):
            read_matrix(file)


def test_written_expression_reads_back_and_holds_no_formula(tmp_path):
    frame = EXPECTED.set_axis(["=1+1", 'a"b', "<script>"]).set_axis(["@s", "007", "NA"], axis=1)
    write_expression(tmp_path / "e.tsv.gz", frame)
    lines = gzip.decompress((tmp_path / "e.tsv.gz").read_bytes()).decode().splitlines()
    assert lines[:2] == ["feature\t'@s\t007\tNA", "'=1+1\t1.5\t-2\t3.25"]
    pd.testing.assert_frame_equal(read_matrix(tmp_path / "e.tsv.gz"), frame)


def test_a_line_break_in_a_quoted_remark_ends_no_row(tmp_path):
    values, text = read_labelled_matrix(
        saved(tmp_path, 'id,note,x\na,"one\ntwo",1\nb,5" wide,2\nc,3" deep,3\n')
    )
    assert values["x"].tolist() == [1, 2, 3] and text["note"][0] == "one two"


def test_a_large_matrix_is_counted_and_then_read_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(text_matrix, "_COUNTED_FROM_VALUES", 40)
    monkeypatch.setattr(files, "BLOCK_BYTES", 50)
    content = "title\nid,a,b\n" + "".join(f"g{row},{row},1\n" + "\n" * (row % 9 == 0) for row in range(200))
    assert read_matrix(saved(tmp_path, gzip.compress(content.encode())))["a"].tolist() == list(range(200))
