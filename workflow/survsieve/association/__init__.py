"""Which genes go with the outcome, and how many different things that is."""
