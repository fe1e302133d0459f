# Independent signals and gene sets.
