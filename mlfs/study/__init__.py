"""A comparison: what it asks, running it, and its results."""
