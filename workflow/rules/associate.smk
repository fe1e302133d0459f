# Every gene's association with the outcome.
