"""Dense linear algebra at the sizes that the solver meets."""
