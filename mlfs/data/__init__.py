"""Data sets, their columns and rankings, in memory."""
