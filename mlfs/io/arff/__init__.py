"""Weka's ARFF, with Mulan's and MEKA's ways to name labels."""
