"""The sections on signals and gene sets."""
