"""The two calls through which the API, simulations and cohorts all reach a method."""

from collections.abc import Iterable

import numpy as np

from survsieve.config.fits import Fit
from survsieve.config.methods import Method
from survsieve.data import Dataset
from survsieve.lookup import resolve
from survsieve.models.threads import one_thread
from survsieve.seeds import stream
from survsieve.selection.choice import Arrays, Choice


def run_fit(data: Dataset, settings: Fit, seed: int, *purpose: object) -> Arrays:
    """Resampling depends on the seed, the purpose and the kind of fit, never on a method's name."""
    fitter = resolve(settings.fitter)
    with one_thread():
        arrays = fitter(data, settings, stream(seed, "resampling", settings.kind, *purpose))
    return {key: np.asarray(values) for key, values in arrays.items()}


def choose(fit: Arrays, method: Method) -> Choice:
    return resolve(method.chooser)(fit, method)


def run_methods(data: Dataset, methods: Iterable[Method], seed: int, *purpose: object) -> dict[str, Choice]:
    """Several methods on one data set, each shared fit made once."""
    fits: dict[str, Arrays] = {}
    choices = {}
    for method in methods:
        method.require_family(data.family)
        settings = method.fit
        if settings.id not in fits:
            fits[settings.id] = run_fit(data, settings, seed, *purpose)
        choices[method.name] = choose(fits[settings.id], method)
    return choices
