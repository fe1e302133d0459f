"""Selection methods. Each is a fit, which may be shared, and a cheap rule that reads it."""
