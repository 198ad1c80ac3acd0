"""The course's X and Z from a raw table, through the same check as every fit."""

from typing import Any

import numpy as np

from lib.models.inputs import encode


def centre(X: Any) -> np.ndarray:
    """X (n×m) with every column's mean taken off."""
    return encode(X)[0]


def standardize(X: Any) -> np.ndarray:
    """Z (n×m): centred columns of variance 1, with divisor n, so Z′Z/n holds the correlations."""
    return encode(X, standardize=True)[0]
