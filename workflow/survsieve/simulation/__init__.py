"""Simulated data sets and the scores of methods on them."""
