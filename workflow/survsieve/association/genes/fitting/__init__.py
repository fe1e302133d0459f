"""A model for each gene, fitted for thousands of genes at once."""
