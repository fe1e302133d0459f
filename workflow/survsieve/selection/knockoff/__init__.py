"""Model-X knockoffs."""
