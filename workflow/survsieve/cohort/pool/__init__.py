"""Several prepared cohorts as one, in which patients are compared only within their study."""
