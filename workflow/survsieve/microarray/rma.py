"""RMA of a set of arrays."""

import numpy as np

from survsieve.microarray.polish import median_polish
from survsieve.microarray.probes import Stack, log_scale


def rma(stack: Stack) -> np.ndarray:
    """The log2 expression, arrays x sets."""
    expression = np.empty((len(stack), len(stack.layout.sizes)))
    for sets, _, values in stack.blocks(log_scale(stack.target)):
        expression[:, sets] = median_polish(values)
    return expression
