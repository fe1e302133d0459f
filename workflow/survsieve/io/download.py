"""Downloads that leave a whole, verified file or nothing."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import requests
import urllib3
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt

from survsieve.errors import InputError
from survsieve.io.atomic import write_text
from survsieve.io.files import is_web_page
from survsieve.io.freshness import download_record, stamp

ATTEMPTS = 4
FIRST_WAIT = 1.0  # seconds; it doubles with each attempt
LONGEST_WAIT = 120.0
TIMEOUT = (15.0, 60.0)  # to connect, and between two pieces
MAX_BYTES = 20 * 10**9

Verify = Callable[[Path], None]


class _PassingError(InputError):
    """Another attempt may succeed."""

    def __init__(self, message: str, retry_after: float = 0.0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class NotFoundError(_PassingError):
    """The server says that it has no such file. NCBI's sometimes says so in passing."""


def download(url: str, target: Path, *, sha256: str | None = None, verify: Verify | None = None) -> None:
    """Make `target` a checked copy of `url`, with its checksum in `target`.sha256.

    `verify` raises InputError on a file that is not what was asked for. A file already at `target` passes the
    same checks, and is neither fetched again nor overwritten.
    """
    if target.exists():
        try:
            digest = _check(target, sha256, verify)
        except InputError as error:
            raise InputError(
                f"{target} cannot be used: {error}. Delete it, or replace it with {url}"
            ) from None
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
        retrying = Retrying(
            retry=retry_if_exception_type(_PassingError),
            stop=stop_after_attempt(ATTEMPTS),
            wait=_backoff,
            reraise=True,
        )
        try:
            digest = retrying(_attempt, url, target, sha256, verify)
        except InputError as error:
            kind = NotFoundError if isinstance(error, NotFoundError) else InputError
            advice = f"A copy fetched by hand can be put at {target}"
            raise kind(f"could not download {url}: {error}. {advice}") from None
        write_text(download_record(target), stamp(target))
    target.with_name(f"{target.name}.sha256").write_text(f"{digest}  {target.name}\n", encoding="utf-8")


def _backoff(state: RetryCallState) -> float:
    asked = getattr(state.outcome and state.outcome.exception(), "retry_after", 0.0)
    return min(max(FIRST_WAIT * 2.0 ** (state.attempt_number - 1), asked), LONGEST_WAIT)


def _attempt(url: str, target: Path, sha256: str | None, verify: Verify | None) -> str:
    # A folder of its own, since two jobs may want the same file at once.
    with TemporaryDirectory(dir=target.parent, prefix=".partial-") as folder:
        partial = Path(folder) / target.name
        try:
            _transfer(url, partial)
        except (requests.Timeout, urllib3.exceptions.TimeoutError):
            raise _PassingError("the server did not answer in time") from None
        except requests.exceptions.SSLError as error:
            raise InputError(f"the secure connection failed ({error})") from None
        except requests.ConnectionError:
            raise _PassingError("the server cannot be reached") from None
        except urllib3.exceptions.HTTPError:
            raise _PassingError("the transfer was cut short") from None
        except requests.RequestException as error:
            raise InputError(str(error)) from None
        try:
            digest = _check(partial, sha256, verify)
        except InputError as error:
            raise _PassingError(str(error).replace(str(partial), target.name)) from None
        partial.replace(target)
    return digest


def _transfer(url: str, file: Path) -> None:
    with requests.get(url, stream=True, timeout=TIMEOUT, headers={"Accept-Encoding": "identity"}) as response:
        _require_success(response)
        too_large = InputError(f"it is larger than the limit of {MAX_BYTES / 1e9:g} GB")
        if (response.raw.length_remaining or 0) > MAX_BYTES:
            raise too_large
        with file.open("wb") as handle:
            # Some servers label a .gz file as gzip-encoded; it must stay compressed.
            for piece in response.raw.stream(1 << 20, decode_content=False):
                handle.write(piece)
                if handle.tell() > MAX_BYTES:
                    raise too_large


def _require_success(response: requests.Response) -> None:
    status = response.status_code
    message = f"the server answered {status} {response.reason}"
    if status in (404, 410):
        raise NotFoundError(message)
    if status in (403, 408, 429) or status >= 500:
        try:
            asked = urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
        except urllib3.exceptions.InvalidHeader:
            asked = 0
        raise _PassingError(message, asked)
    if status != 200:
        raise InputError(message)


def _check(file: Path, sha256: str | None, verify: Verify | None) -> str:
    with file.open("rb") as handle:
        start = handle.read(512)
        handle.seek(0)
        digest = hashlib.file_digest(handle, "sha256").hexdigest()
    if not start:
        raise InputError("the file is empty")
    if file.suffix != ".html" and is_web_page(start):
        raise InputError("it is a web page, not the file")
    if sha256 is not None and digest != sha256.lower():
        raise InputError(f"its sha256 checksum is {digest}, not {sha256}")
    if verify is not None:
        verify(file)
    return digest
