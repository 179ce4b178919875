"""Methods that rank features by their weight in a fitted model."""
