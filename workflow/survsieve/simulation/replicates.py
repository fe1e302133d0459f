"""Make each kind of fit on every replicate of a scenario."""

import sys
import time
from collections.abc import Iterable, Sequence
from functools import cache, partial

import numpy as np

from survsieve.config.fits import Fit
from survsieve.config.simulations import Scenario
from survsieve.data import Floats
from survsieve.errors import InputError
from survsieve.selection.choice import DETAIL, Arrays
from survsieve.selection.run import run_fit
from survsieve.simulation.generate import identity, simulate


def fit_replicates(
    scenario: Scenario, kinds: Sequence[Fit], seed: int, replicates: Iterable[int], real: Floats | None = None
) -> dict[str, list[Arrays | str]]:
    """By fit id. Each fit carries its truth; a replicate that cannot be fitted gives its reason."""
    fits: dict[str, list[Arrays | str]] = {settings.id: [] for settings in kinds}
    seconds = []
    for replicate in replicates:
        start = time.process_time()
        simulated = cache(partial(simulate, scenario, seed, replicate, real))
        for settings, made in zip(kinds, fits.values(), strict=True):
            try:
                data, truth = simulated()
                fit = run_fit(data, settings, seed, identity(scenario), replicate)
            except InputError as error:
                made.append(str(error))
            else:
                kept = {key: values for key, values in fit.items() if not key.startswith(DETAIL)}
                made.append(kept | {"truth": truth, "n_features": np.array(data.p)})
        seconds.append(time.process_time() - start)
    if len(seconds) > 1:  # the first also loads the kernels
        print(f"CPU seconds per replicate: {np.mean(seconds[1:]):.5f}", file=sys.stderr)
    return fits
