"""A greedy selection laid out step by step."""
