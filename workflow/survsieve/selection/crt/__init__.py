"""A conditional randomization test with a target false discovery rate."""
