import os
import subprocess
import sys
import time

from survsieve.jit.cache import KEPT_UNUSED, remove_outdated

KERNELS = """
import sys
from typing import NamedTuple

import numpy as np

from survsieve.jit import by_reference, inner_kernel, kernel


@by_reference
class Table(NamedTuple):
    values: np.ndarray
    power: float


@inner_kernel
def total(table):
    result = 0.0
    for row in table.values:
        for value in row:
            result += value**table.power
    return result


@kernel
def first(table):
    return total(table), table.values


@kernel
def second(table):
    return 2 * total(table)


table = Table(np.arange(6.0).reshape(2, 3), 2.0)
holders = sys.getrefcount(table.values)
assert all(first(table)[0] == 55 for _ in range(3)) and sys.getrefcount(table.values) == holders
assert len(sys.argv) == 1 or second(table) == 110
print(sum(sum(one.stats.cache_misses.values()) for one in (total, first, second)))
"""


def test_parallel_jobs_compile_each_kernel_once_and_later_ones_build_on_it(tmp_path):
    def start(*arguments):
        command = [sys.executable, tmp_path / "kernels.py", *arguments]
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )

    (tmp_path / "kernels.py").write_text(KERNELS)
    both = sorted(job.communicate() for job in [start(), start()])
    assert [count for count, _ in both] == ["0\n", "2\n"], both
    assert both[1][1].count("compiling") == 1
    compiled, said = start("second").communicate()
    assert compiled == "1\n", said
    assert start("second").communicate() == ("0\n", "")


def test_only_long_unused_folders_of_the_same_module_are_removed(tmp_path):
    names = ["cox-" + "a" * 16, "cox-" + "b" * 16, "cox-" + "c" * 16, "rma-" + "a" * 16, "cox-notes"]
    long_ago = time.time() - 2 * KEPT_UNUSED
    for name in names:
        (tmp_path / name).mkdir()
    for name in names[2:]:
        os.utime(tmp_path / name, (long_ago, long_ago))
    remove_outdated(tmp_path / names[0])
    assert set(names) - {folder.name for folder in tmp_path.iterdir()} == {names[2]}
