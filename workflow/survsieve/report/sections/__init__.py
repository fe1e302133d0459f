"""The text and tables of each part of the report."""
