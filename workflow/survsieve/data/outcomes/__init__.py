"""One outcome type per family, each with its labels and its scores."""
