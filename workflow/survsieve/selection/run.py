"""The calls through which the API, simulations and cohorts all reach a method."""

from survsieve.config.methods import FitSettings, Method
from survsieve.data import Dataset
from survsieve.errors import Failure, attempt
from survsieve.lookup import resolve
from survsieve.models.linalg.threads import one_thread
from survsieve.seeds import stream
from survsieve.selection.choice import Choice
from survsieve.selection.fits import Fit


def run_fit(data: Dataset, settings: FitSettings, seed: int, *purpose: object) -> Fit:
    """Resampling depends on the seed, the purpose and the kind of fit, never on a method's name."""
    with one_thread():
        return resolve(settings.fitter)(data, settings, stream(seed, "resampling", settings.kind, *purpose))


def try_fit(data: Dataset | Failure, settings: FitSettings, seed: int, *purpose: object) -> Fit | Failure:
    """One of many fits, in brief. Its failure is a result."""
    fit = data if isinstance(data, Failure) else attempt(run_fit, data, settings, seed, *purpose)
    return fit if isinstance(fit, Failure) else fit.brief()


def choose(fit: Fit, method: Method) -> Choice:
    return resolve(method.chooser)(fit, method)
