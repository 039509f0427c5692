"""When a review says that its author liked the place."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

LIKED_STARS = 4

_Floats = NDArray[np.floating[Any]]


def is_liked(stars: _Floats) -> NDArray[np.bool_]:
    """Where a source has no stars, coming at all is the only sign of liking."""
    return ~(stars < LIKED_STARS)
