"""Votes of partial least squares fits."""
