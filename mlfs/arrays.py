"""Type names for the arrays that pass between packages."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
# A 2-D NumPy array or a SciPy sparse array; SciPy ships no type for the latter.
Matrix: TypeAlias = Any
