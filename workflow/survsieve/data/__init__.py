"""The one data set type, and one outcome type per family."""

from survsieve.data.arrays import Bools, Floats, Ints, finite_matrix
from survsieve.data.dataset import Dataset, make_dataset
from survsieve.data.outcomes.outcome import Outcome
from survsieve.data.outcomes.survival import survival_array

__all__ = ["Bools", "Dataset", "Floats", "Ints", "Outcome", "finite_matrix", "make_dataset", "survival_array"]
