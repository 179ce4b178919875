"""The Significance page."""
