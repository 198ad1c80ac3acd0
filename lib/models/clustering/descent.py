"""Steps that lower the loss, and the loop that repeats them on a batch of partitions."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lib.models.clustering.criterion import Criterion, Partitions

Step = Callable[[Criterion, Partitions], np.ndarray]


class Descent(NamedTuple):
    """Where s descents ended."""

    ends: Partitions
    losses: np.ndarray  # iterations×s; a descent that has stopped repeats its last loss
    converged: np.ndarray  # s

    @staticmethod
    def join(descents: list["Descent"]) -> "Descent":
        ends, losses, converged = zip(*descents, strict=True)
        iterations = np.arange(max(map(len, losses)))
        padded = [table.take(iterations, axis=0, mode="clip") for table in losses]
        return Descent(Partitions.join(list(ends)), np.hstack(padded), np.concatenate(converged))


def descend(
    criterion: Criterion, partitions: Partitions, step: Step, max_iter: int, tolerance: float = 0
) -> Descent:
    """Alternate new labels from `step` with the closed form, updating `partitions` in place.

    A partition leaves the batch when a step would not lower its loss by the share `tolerance`.
    """
    losses = [partitions.loss.copy()]
    active, current = np.arange(len(partitions)), partitions
    for _ in range(max_iter):
        labels = step(criterion, current)
        moved = (labels != current.labels).any(axis=1)
        active = active[moved]
        if len(active):
            current = criterion.solve(labels[moved])
            if not (fell := current.loss < (1 - tolerance) * partitions.loss[active]).all():
                active, current = active[fell], current[fell]
        if not len(active):
            break
        partitions[active] = current
        losses.append(partitions.loss.copy())
    converged = np.ones(len(partitions), bool)
    converged[active] = False
    return Descent(partitions, np.array(losses), converged)


def to_nearest(criterion: Criterion, partitions: Partitions) -> np.ndarray:
    """The plain step: every row goes to its nearest centroid in XA."""
    return criterion.nearest(partitions.weights, partitions.centroids)
