"""Columns that make a selection look better than it is."""
