"""Make each kind of fit on every replicate of a scenario."""

import sys
import time
from collections.abc import Iterable, Sequence

import numpy as np

from survsieve.config.methods import FitSettings
from survsieve.config.simulations import Scenario
from survsieve.data import Floats
from survsieve.errors import Failure, attempt
from survsieve.selection.fits import Fit
from survsieve.selection.run import try_fit
from survsieve.simulation.generate import identity, simulate
from survsieve.simulation.scores import TRUTH, Truth


def fit_replicates(
    scenario: Scenario,
    kinds: Sequence[FitSettings],
    seed: int,
    replicates: Iterable[int],
    real: Floats | None = None,
) -> dict[str, list[Fit | Failure]]:
    """By fit id, and under TRUTH what each replicate planted."""
    fits: dict[str, list[Fit | Failure]] = {
        name: [] for name in (TRUTH, *(settings.id for settings in kinds))
    }
    seconds = []
    for replicate in replicates:
        start, drawn = time.process_time(), attempt(simulate, scenario, seed, replicate, real)
        data, truth = (
            (drawn, drawn) if isinstance(drawn, Failure) else (drawn[0], Truth(drawn[1], drawn[0].p))
        )
        fits[TRUTH].append(truth)
        for settings in kinds:
            fits[settings.id].append(try_fit(data, settings, seed, identity(scenario), replicate))
        seconds.append(time.process_time() - start)
    if len(seconds) > 1:  # the first also loads the kernels
        print(f"CPU seconds per replicate: {np.mean(seconds[1:]):.5f}", file=sys.stderr)
    return fits
