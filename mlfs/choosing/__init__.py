"""Which columns to keep, and what that costs. docs/choosing.md describes the search."""
