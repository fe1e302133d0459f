"""Penalized models tuned by cross-validation."""
