"""What a study sees of simulated survival times: censoring, a competing cause, delayed entry and coarse times."""

from typing import Any

import numpy as np

from survsieve.config.simulations import Scenario
from survsieve.data import Floats, survival_array
from survsieve.errors import InputError

ENTRY_NOISE = 0.5  # SD of the log entry time, given the feature that predicts it


def follow_up(
    log_time: Floats, predictor: Floats, nulls: Floats, scenario: Scenario, generator: np.random.Generator
) -> tuple[np.ndarray, dict[str, Any]]:
    """The outcome, and its `entry` and `competing`. The first column of `nulls` drives entry; the rest compete.

    Times are in logs, because exp(-predictor) can leave the float range.
    """
    n, timing = scenario.n, {}
    if nulls.shape[1] < (needed := 4 if scenario.competing else int(scenario.entry > 0)):
        raise InputError(f"entry and competing need {needed} of the features to have no effect; raise p")
    log_censoring = np.log(generator.standard_exponential(n))
    if scenario.censored is None:
        log_censoring += np.log(generator.uniform(1, scenario.L, n)) - predictor
    else:
        log_censoring += np.quantile(log_time - log_censoring, 1 - scenario.censored) + 1e-9
    observed = np.minimum(log_time, log_censoring)
    if scenario.competing:
        log_other = np.log(generator.standard_exponential(n)) - nulls[:, 1:].sum(axis=1)
        log_other += np.quantile(observed - log_other, 1 - scenario.competing)
        timing["competing"] = log_other < observed
        observed = np.minimum(observed, log_other)
    event = log_time <= observed
    if scenario.entry:
        time, timing["entry"] = _after_entry(observed, nulls[:, 0], scenario, generator)
    elif scenario.distinct_times:
        time = 1.0 + np.argsort(np.argsort(observed)) * scenario.distinct_times // n
    else:
        time = _from_logs(observed)
    return survival_array(event, time), timing


def _after_entry(
    log_duration: Floats, driver: Floats, scenario: Scenario, generator: np.random.Generator
) -> tuple[Floats, Floats]:
    """Exit and entry times. Hazards are constant, so a survivor's time from entry has the law of a whole lifetime."""
    log_entry = np.median(log_duration) + driver + ENTRY_NOISE * generator.standard_normal(scenario.n)
    log_entry[generator.random(scenario.n) >= scenario.entry] = -np.inf
    if groups := scenario.distinct_times:
        # Entry moves to the start of its interval, so that nobody is at risk for only a part of one.
        starts = np.concatenate([[-np.inf], np.quantile(log_duration, np.arange(1, groups) / groups)])
        entry = np.searchsorted(starts, log_entry, side="right") - 1
        time = np.searchsorted(starts, np.logaddexp(starts[entry], log_duration), side="right")
        return time.astype(float), entry.astype(float)
    exits, entries = _from_logs(np.array([np.logaddexp(log_entry, log_duration), log_entry]))
    return np.maximum(exits, np.nextafter(entries, np.inf)), entries


def _from_logs(logs: Floats) -> Floats:
    return np.exp(logs / max(np.abs(logs[np.isfinite(logs)]).max() / 700, 1))
