"""From observations to a weight for every pair of features."""
