import hashlib

import pytest

from geo_fixtures import serve
from survsieve.errors import InputError
from survsieve.io import download as module
from survsieve.io.download import NotFoundError, download

BODY = b"the whole file"
DIGEST = hashlib.sha256(BODY).hexdigest()
GOOD = (200, {}, BODY)
CUT = (200, {"Content-Length": len(BODY)}, BODY[:5])


pytestmark = pytest.mark.usefixtures("waits")


def test_a_download_is_recorded_and_not_repeated(tmp_path):
    with serve({"/f": BODY}) as (url, asked):
        for _ in range(2):
            download(f"{url}/f", tmp_path / "new" / "f", sha256=DIGEST)
    assert asked == ["/f"]
    assert (tmp_path / "new" / "f").read_bytes() == BODY
    assert (tmp_path / "new" / "f.sha256").read_text() == f"{DIGEST}  f\n"


def test_passing_faults_are_retried_with_backoff_and_retry_after(tmp_path, waits):
    with serve({"/f": [(404, {}, b""), (429, {"Retry-After": 30}, b""), CUT, GOOD]}) as (url, _):
        download(f"{url}/f", tmp_path / "f")
    assert waits == [1, 30, 4]
    assert (tmp_path / "f").read_bytes() == BODY


def test_the_wait_is_bounded(tmp_path, waits):
    with serve({"/f": [(503, {"Retry-After": 9999}, b""), (503, {"Retry-After": "soon"}, b""), GOOD]}) as (
        url,
        _,
    ):
        download(f"{url}/f", tmp_path / "f")
    assert waits == [module.LONGEST_WAIT, 2]


@pytest.mark.parametrize(
    ("reply", "cause", "attempts"),
    [
        ((200, {}, b"\n<!DOCTYPE html><p>Busy"), "web page", 4),
        ((200, {}, b""), "empty", 4),
        (CUT, "cut short", 4),
        ((200, {}, b"another file"), "checksum", 4),
        ((500, {}, b""), "500", 4),
        ((403, {}, b""), "403", 4),
        ((404, {}, b""), "404", 4),
        ((200, {"Content-Length": 10**12}, b""), "limit of 20 GB", 1),
    ],
)
def test_a_failure_leaves_nothing_and_says_what_to_do(tmp_path, reply, cause, attempts):
    with serve({"/f": [reply]}) as (url, asked), pytest.raises(InputError, match=cause) as caught:
        download(f"{url}/f", tmp_path / "f", sha256=DIGEST)
    assert f"{url}/f" in str(caught.value) and f"by hand can be put at {tmp_path / 'f'}" in str(caught.value)
    assert isinstance(caught.value, NotFoundError) == (cause == "404")
    assert len(asked) == attempts
    assert not list(tmp_path.iterdir())


def test_a_silent_server_times_out(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "TIMEOUT", (5, 0.05))
    with serve({"/f": [(None, {}, b"")]}) as (url, _), pytest.raises(InputError, match="in time"):
        download(f"{url}/f", tmp_path / "f")


def test_a_file_labelled_as_gzip_encoded_is_stored_as_sent(tmp_path):
    with serve({"/f": [(200, {"Content-Encoding": "gzip"}, BODY)]}) as (url, _):
        download(f"{url}/f", tmp_path / "f")
    assert (tmp_path / "f").read_bytes() == BODY


def test_a_file_placed_by_hand_is_checked_and_never_overwritten(tmp_path):
    (tmp_path / "good").write_bytes(BODY)
    (tmp_path / "bad").write_bytes(BODY[:5])
    with serve({"/f": BODY}) as (url, asked):
        download(f"{url}/f", tmp_path / "good", sha256=DIGEST)
        with pytest.raises(InputError, match="bad cannot be used"):
            download(f"{url}/f", tmp_path / "bad", sha256=DIGEST)
    assert not asked
    assert (tmp_path / "good.sha256").exists() and (tmp_path / "bad").read_bytes() == BODY[:5]
