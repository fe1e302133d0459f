"""What every workflow script does around its few lines."""

import gc
import re
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path

from survsieve.errors import InputError


@contextmanager
def logged(log: str) -> Iterator[None]:
    """Send a job's messages to its log, and the reason for a failure to the terminal as well."""
    # Libraries load many lasting objects. Searching them for garbage, now and at exit, is a quarter of a short job.
    gc.freeze()
    gc.set_threshold(50_000)
    try:
        with Path(log).open("w", encoding="utf-8") as handle, redirect_stderr(handle):
            yield
            print(_usage(), file=handle)
    except Exception as error:
        expected = isinstance(error, InputError | OSError)
        message = f"survsieve: {error}\n" if expected else traceback.format_exc()
        sys.stderr.write(message)
        with Path(log).open("a", encoding="utf-8") as handle:
            handle.write(message)
        raise SystemExit(1) from None
    gc.freeze()


def _usage() -> str:
    """Only Linux tells the peak memory this way, and that is where clusters ask for it."""
    status = Path("/proc/self/status")
    peak = re.search(rb"VmHWM:\s*(\d+)", status.read_bytes()) if status.exists() else None
    return f"Used {time.process_time():.2f} CPU seconds" + (
        f" and {int(peak[1]) / 1024:.0f} MB" if peak else ""
    )
