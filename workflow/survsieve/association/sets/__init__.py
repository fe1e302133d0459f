"""Gene sets: reading them, testing them, and naming signals by them."""
