"""Splits, protocols, classifiers and metrics."""
