"""Partitions to descend from: fresh starts, and perturbations of good partitions."""

import numpy as np
from numpy.random import Generator

from lib.models.clustering.criterion import Criterion, Partitions


def fresh_starts(criterion: Criterion, columns: np.ndarray, s: int, rng: Generator) -> np.ndarray:
    """s×n labels of four kinds, since no one kind suits every table.

    The criterion's X is on its principal axes, the longest first; the rows of `columns` are the
    table's own variables on those axes.
    """
    n, m, k, p = criterion.n, criterion.m, criterion.k, criterion.p
    kind = np.arange(s) % 4
    labels = np.empty((s, n), criterion.clusters.dtype)
    # Rows dealt at random have nearly equal means, which leaves the criterion to choose A.
    labels[kind == 1] = rng.permuted(np.tile(np.arange(n) % k, ((kind == 1).sum(), 1)), axis=1)
    axes = np.eye(m)
    for which, directions, count in [
        (0, axes[: max(p, k - 1)], max(p, k - 1)),  # clusters that dominate the variance
        (2, columns, p),  # clusters in a few variables, such as a binary one
        (3, axes, p),  # clusters along lesser axes
    ]:
        if size := (kind == which).sum():
            chosen = rng.random((size, len(directions))).argsort(axis=1)[:, :count]
            labels[kind == which] = _spread_seeds(criterion, directions[chosen].mT, rng)
    return labels


def _spread_seeds(criterion: Criterion, views: np.ndarray, rng: Generator) -> np.ndarray:
    """K-means++ in XA for each of s×m×d views A: far rows are likelier to be the next seed."""
    scores = views.mT @ criterion.X.T
    batch = np.arange(len(views))
    seeds, odds = [], np.ones((len(views), criterion.n))
    for cluster in range(criterion.k):
        running = odds.cumsum(axis=1)
        rows = (running >= rng.random((len(views), 1)) * running[:, -1:]).argmax(axis=1)
        seeds.append(scores[batch, :, rows])
        distance = np.square(scores - seeds[-1][..., None]).sum(axis=1)
        odds = np.minimum(odds, distance) if cluster else distance
    return criterion.nearest(views, np.stack(seeds, axis=1))


def perturb(criterion: Criterion, parents: Partitions, rng: Generator) -> np.ndarray:
    """s×n labels, each a parent with its centroids, its subspace or its labels disturbed."""
    s, (n, k) = len(parents), (criterion.n, criterion.k)
    kind = rng.integers(4, size=s)
    strength = rng.uniform(0.2, 0.8, size=(s, 1, 1))
    A, F = parents.weights.copy(), parents.centroids
    # Steps are in units of the scores' own spread, so that they suit any table.
    spread = np.sqrt(np.abs((A * (criterion.total @ A)).sum(axis=1, keepdims=True)) / n)

    moved = np.flatnonzero(kind == 0)  # one centroid jumps to a random row
    rows = criterion.X[rng.integers(n, size=len(moved))]
    F[moved, rng.integers(k, size=len(moved))] = np.einsum("sm,smp->sp", rows, A[moved])

    shaken = kind == 1  # all the centroids shift
    F[shaken] += (strength * spread * rng.standard_normal(F.shape))[shaken]

    tilted = kind == 2  # the subspace tilts, by as much score from each principal axis
    deviation = np.sqrt(criterion.total.diagonal() * criterion.m / n)[:, None]
    tilt = strength * spread * rng.standard_normal(A.shape)
    A[tilted] += np.divide(tilt, deviation, out=np.zeros_like(A), where=deviation > 0)[tilted]

    labels = criterion.nearest(A, F)
    dealt = np.flatnonzero(kind == 3)  # some rows get random labels
    chosen = rng.random((len(dealt), n)) < 0.6 * strength[dealt, 0]
    labels[dealt] = np.where(chosen, rng.integers(k, size=chosen.shape), labels[dealt])
    return criterion.unless_empty(labels, parents.labels)
