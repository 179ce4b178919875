"""How a kernel is compiled, cached and given threads. Only this package knows Numba."""
