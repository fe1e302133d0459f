"""The one path solver, for every family and penalty."""
