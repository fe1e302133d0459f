"""Where a cohort's values come from: one module per kind."""
