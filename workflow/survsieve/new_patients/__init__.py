"""`survsieve predict`: from a model's file and new patients' files to their risks."""
