"""The one definition of every key, default and limit."""
