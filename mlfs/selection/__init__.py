"""The selectors: one greedy loop with short criteria, and the methods that rank at once."""
