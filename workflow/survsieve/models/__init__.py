"""Likelihoods, penalties, the path solver and unpenalized refits."""
