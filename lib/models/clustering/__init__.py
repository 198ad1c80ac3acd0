"""Clustering in a subspace: Reduced K-means, Factorial K-means and the family between them.

Read in this order: `criterion`, `descent`, `transfers`, `proposals`, `pool`, `search`, `fit`.
"""

from lib.models.clustering.fit import (
    SubspaceClustering,
    factorial_kmeans,
    reduced_kmeans,
    subspace_kmeans,
)

__all__ = ["SubspaceClustering", "factorial_kmeans", "reduced_kmeans", "subspace_kmeans"]
