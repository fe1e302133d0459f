"""Figures, and their one style."""
