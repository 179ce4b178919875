"""Binning, packed counts, entropy, mutual information and distances between rows."""
