"""Moves of single rows that allow for the shift of the centroids and the turn of the subspace.

A and F were fitted to a row's present cluster, so that cluster looks nearer than it is, and the
plain step stops early. That is the source of most of Factorial K-means' local minima.
"""

import numpy as np

from lib.models.clustering.criterion import Criterion, Partitions

SHORTLIST = 64


def estimate_changes(criterion: Criterion, partitions: Partitions) -> np.ndarray:
    """Change in SS(XA − UF) if row i alone joined cluster c, s×k×n; ∞ where it may not.

    Leaving cluster a for b adds E = n_b/(n_b + 1) d_b d_b′ − n_a/(n_a − 1) d_a d_a′ to X′(I − H)X,
    where d is the row less the cluster's mean. With A held, the change is exactly tr A′EA
    (Hartigan's rule). Letting A turn adds the second-order term of eigenvalue perturbation.
    """
    labels, sizes, p = partitions.labels, partitions.sizes, criterion.p
    batch = np.arange(len(labels))[:, None]
    own_size = sizes[batch, labels]
    leaving, joining = own_size / np.maximum(own_size - 1, 1), (sizes / (sizes + 1))[..., None]
    member = labels[:, None] == criterion.clusters[:, None]
    # At α = ½ the subspace follows the centroids, and one row hardly turns it.
    turns = criterion.alpha != 0.5 and p < criterion.m
    if turns:
        values, axes = np.linalg.eigh(criterion.matrix(partitions.means, sizes))
    else:
        axes = partitions.weights
    scores, centroids = axes.mT @ criterion.X.T, partitions.means @ axes
    residuals = scores - centroids.mT @ member.astype(float)
    if turns:
        gaps = values[:, None, p:] - values[:, :p, None]
        ease = np.divide(1 - criterion.alpha, gaps, out=np.zeros_like(gaps), where=gaps > 0)
        # Outside the subspace d_a stands in for d_b: it saves a factor of k.
        leverage = ease @ np.square(residuals[:, p:])

    changes = np.zeros(member.shape)
    for j in range(p):
        d_a, d_b = residuals[:, j, None], scores[:, j, None] - centroids[..., j, None]
        release, pull = leaving[:, None] * d_a, joining * d_b
        changes += pull * d_b - release * d_a
        if turns:
            changes -= leverage[:, j, None] * np.square(pull - release)
    changes[member | (own_size == 1)[:, None]] = np.inf
    return changes


def transfer_all(criterion: Criterion, partitions: Partitions) -> np.ndarray:
    """Make every promising move at once. Moves interact, so the loss may not fall."""
    changes = estimate_changes(criterion, partitions)
    labels = partitions.labels.copy()
    batch, rows = np.nonzero(changes.min(axis=1) < 0)
    labels[batch, rows] = changes[batch, :, rows].argmin(axis=1)
    return criterion.unless_empty(labels, partitions.labels)


def transfer_best(criterion: Criterion, partitions: Partitions) -> np.ndarray:
    """Solve exactly for each of the most promising moves, and make the best if it is a gain."""
    labels = partitions.labels.copy()
    for i, changes in enumerate(estimate_changes(criterion, partitions)):
        moves = np.argsort(changes, axis=None, kind="stable")[:SHORTLIST]
        clusters, rows = np.divmod(moves[np.isfinite(changes.flat[moves])], criterion.n)
        trials = np.tile(labels[i], (len(rows) + 1, 1))  # the first leaves all as it is
        trials[np.arange(1, len(trials)), rows] = clusters
        losses = [criterion.solve(trials[part]).loss for part in criterion.batches(len(trials))]
        labels[i] = trials[np.concatenate(losses).argmin()]
    return labels
