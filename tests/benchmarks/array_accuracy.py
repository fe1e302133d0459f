"""How far fRMA and RMA are from the truth on arrays simulated from fRMA's model, over fresh seeds.

PYTHONPATH=tests python tests/benchmarks/array_accuracy.py
"""

import numpy as np
import pandas as pd

import affymetrix as affy
from survsieve.microarray.frma import Frma
from survsieve.microarray.rma import rma
from survsieve.microarray.training import batch_members, train


def errors(seed):
    """The SD of each probe set's error over 10 new batches of 3, after training on 20 batches of 5."""
    model = affy.Model(affy.make_layout([11] * 2000, 240, 200), np.random.default_rng(seed))
    training = [model.probes(signal) for _ in range(20) for signal in model.batch(5)[1]]
    members = batch_members([str(array // 5) for array in range(100)])
    frma = Frma(model.layout, affy.on_stack(train, model.layout, training, members))
    truths, signals = zip(*(model.batch(3) for _ in range(10)), strict=True)
    batches = [[model.probes(signal) for signal in batch] for batch in signals]
    arrays = [probes for batch in batches for probes in batch]
    estimates = {
        "fRMA, single": [frma.single(probes).expression for probes in arrays],
        "fRMA, batch": [affy.on_stack(frma.batch, model.layout, batch)[0] for batch in batches],
        "fRMA, bioconductor": [frma.single(probes, True).expression for probes in arrays],
        "RMA, batch by batch": [affy.on_stack(rma, model.layout, batch) for batch in batches],
        "RMA, all together": [affy.on_stack(rma, model.layout, arrays)],
    }
    return {name: affy.error_sd(np.vstack(values), np.vstack(truths)) for name, values in estimates.items()}


if __name__ == "__main__":
    print(pd.DataFrame([errors(seed) for seed in range(100, 105)]).agg(["mean", "sem"]).T.round(4))
