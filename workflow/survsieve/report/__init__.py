"""Figures, tables and the HTML report. It draws what other stages computed."""
