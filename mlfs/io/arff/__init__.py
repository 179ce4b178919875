"""Weka's ARFF, with Mulan's, MEKA's and KEEL's ways to name labels."""
