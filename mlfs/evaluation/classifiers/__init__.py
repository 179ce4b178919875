"""The classifiers that score a selection."""
