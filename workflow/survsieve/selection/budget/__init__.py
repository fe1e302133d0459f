"""Least squares at a fixed value of the penalty."""
