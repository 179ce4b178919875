"""The page that recomputes the paper."""
