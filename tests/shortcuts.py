from survsieve.io.tables.matrix import read_labelled_matrix
from survsieve.selection.run import choose, run_fit


def read_matrix(file):
    return read_labelled_matrix(file)[0]


def run_methods(data, methods, seed, *purpose):
    """Each method's choice, by name; a shared fit is made once."""
    methods = list(methods)
    fits = {
        settings: run_fit(data, settings, seed, *purpose) for settings in {method.fit for method in methods}
    }
    return {method.name: choose(fits[method.fit], method) for method in methods}
