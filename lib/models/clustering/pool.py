"""Which local minima are worth keeping."""

import numpy as np

from lib.models.clustering.criterion import Partitions

POOL = 12  # partitions kept from round to round
ALIKE = 0.85  # partitions that agree on this share of the rows lie in one valley
SAME = 1e-10  # losses this close, relatively, belong to the same minimum


def best_and_varied(partitions: Partitions) -> Partitions:
    """The best of each valley, the very best first; runners-up only where room is left.

    Chosen by loss alone, the pool would soon hold nothing but variants of one partition.
    """
    order = ranking(partitions.loss)
    labels, k = partitions.labels[order], partitions.sizes.shape[1]
    leaders: list[int] = []
    others = np.arange(len(order))
    while len(others) and len(leaders) < POOL:
        leaders.append(others[0])
        others = others[_agreement(labels[others], labels[others[0]], k) < ALIKE]
    chosen = np.concatenate([leaders, np.delete(np.arange(len(order)), leaders)])
    return partitions[order[chosen[:POOL]]]


def _agreement(labels: np.ndarray, leader: np.ndarray, k: int) -> np.ndarray:
    """For s×n labels, the share of rows grouped as in `leader`, whatever the numbering."""
    s, n = labels.shape
    cells = (np.arange(s)[:, None] * k + labels) * k + leader
    crosstabs = np.bincount(cells.ravel(), minlength=s * k * k).reshape(s, k, k)
    return crosstabs.max(axis=2).sum(axis=1) / n


def ranking(losses: np.ndarray) -> np.ndarray:
    """Indices of the distinct losses, lowest first.

    Of equal losses the earliest is taken, so that a processor's rounding does not choose.
    """
    order = np.argsort(losses)
    return np.minimum.reduceat(order, _first_of_each(losses[order]))


def share_unique(losses: np.ndarray) -> float:
    """The share of losses met only once, which estimates the chance that the next is new."""
    counts = np.diff(_first_of_each(np.sort(losses)), append=len(losses))
    return float((counts == 1).sum() / len(losses))


def _first_of_each(ascending: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.diff(ascending, prepend=-np.inf) > SAME * ascending)
