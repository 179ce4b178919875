"""Scores to ranks, tests and conclusions."""
