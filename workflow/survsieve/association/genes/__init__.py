"""One gene at a time: effects, P-values, shrinkage, replication and interactions."""
