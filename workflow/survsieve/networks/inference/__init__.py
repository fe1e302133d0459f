"""The uncertainty of a network, and tests on it."""
