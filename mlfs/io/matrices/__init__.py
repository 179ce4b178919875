"""Files of named matrices, from MATLAB and NumPy."""
