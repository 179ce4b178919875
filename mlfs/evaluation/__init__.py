"""Classifiers along a ranking, metrics, protocols, the experiment grid, and significance."""
