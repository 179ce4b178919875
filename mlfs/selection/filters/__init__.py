"""Methods that score every feature once, with no model."""
