"""Penalized models chosen by the extended BIC."""
