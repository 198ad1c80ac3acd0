"""The search over partitions: many starts, then rounds of perturbing the best."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from lib.models.clustering.criterion import Criterion, Partitions
from lib.models.clustering.descent import Descent, Step, descend, to_nearest
from lib.models.clustering.proposals import fresh_starts, perturb
from lib.models.clustering.transfers import transfer_all, transfer_best

POOL = 8  # partitions kept from round to round
CHILDREN = 32  # perturbations in a round
SAMPLE = 2000  # rows searched in a long table, or ROWS_PER_CLUSTER·k if that is more
ROWS_PER_CLUSTER = 100
FULL_STARTS = 4  # fresh starts on all rows of a long table, and as many again from its sample
SAME = 1e-10  # losses this close, relatively, count as the same minimum


@dataclass
class Search:
    """One search. `run` returns the best partition and fills in the last three fields."""

    criterion: Criterion
    columns: np.ndarray  # see `fresh_starts`
    rng: np.random.Generator
    starts: int
    patience: int
    refine: bool
    max_iter: int
    tick: Callable[[], object]  # called at every iteration, for the progress bar
    history: list[float] = field(init=False, default_factory=list)
    start_losses: np.ndarray = field(init=False)
    converged: bool = field(init=False)

    def run(self, init: np.ndarray | None = None) -> Partitions:
        """The best distinct partitions found, the very best first. `init` is n labels."""
        criterion = self.criterion
        sample_size = max(SAMPLE, ROWS_PER_CLUSTER * criterion.k)
        is_long = self.refine and criterion.n > 2 * sample_size
        if init is not None:
            labels = init[None]
        elif is_long:
            fresh = self._fresh(min(self.starts, FULL_STARTS))
            labels = np.concatenate([self._from_sample(sample_size), fresh])
        else:
            labels = self._fresh(self.starts)
        pool = self._descend_plainly(labels)
        if not self.refine:
            return _best_distinct(pool)
        pool = self._select(self._descend(pool, transfer_all).ends)
        if not is_long:
            pool = self._select(self._descend(self._evolve(pool), transfer_best).ends)
        last = self._descend(pool[:1], to_nearest)
        self.converged = bool(last.converged[0])
        pool[np.array([0])] = last.ends
        return self._select(pool)

    def _fresh(self, count: int) -> np.ndarray:
        criterion = self.criterion
        sizes = [len(part) for part in criterion.batches(count)]
        return np.concatenate([fresh_starts(criterion, self.columns, s, self.rng) for s in sizes])

    def _from_sample(self, size: int) -> np.ndarray:
        """Starting labels for every row, from a whole search on a random sample of the rows."""
        whole = self.criterion
        rows = whole.X[self.rng.choice(whole.n, size, replace=False)]
        centre = rows.mean(axis=0)
        sample = Criterion(rows - centre, whole.k, whole.p, whole.alpha)
        best = replace(self, criterion=sample).run()[:FULL_STARTS]
        return whole.nearest(best.weights, (best.means + centre) @ best.weights)

    def _descend_plainly(self, labels: np.ndarray) -> Partitions:
        """Run the starts, and keep their losses and the path of the best."""
        ends, losses, converged = self._descend(self._solve(labels), to_nearest)
        best = _ranking(ends.loss)[0]
        self.start_losses, self.converged = ends.loss.copy(), bool(converged[best])
        self.history = list(np.unique(losses[:, best])[::-1])
        return ends

    def _evolve(self, pool: Partitions) -> Partitions:
        """Perturb the pool and descend again, until `patience` rounds in a row set no record."""
        criterion, idle = self.criterion, 0
        while idle < self.patience:
            record = pool.loss[0]
            parents = np.arange(CHILDREN) % len(pool)
            labels = [
                perturb(criterion, pool[parents[part]], self.rng)
                for part in criterion.batches(CHILDREN)
            ]
            children = self._solve(np.concatenate(labels))
            for step in (to_nearest, transfer_all):
                children = self._descend(children, step).ends
            pool = self._select(Partitions.join([pool, children]))
            idle = 0 if pool.loss[0] < record * (1 - SAME) else idle + 1
        return pool

    def _solve(self, labels: np.ndarray) -> Partitions:
        parts = self.criterion.batches(len(labels))
        return Partitions.join([self.criterion.solve(labels[part]) for part in parts])

    def _descend(self, partitions: Partitions, step: Step) -> Descent:
        def ticking(criterion: Criterion, current: Partitions) -> np.ndarray:
            self.tick()
            return step(criterion, current)

        parts = self.criterion.batches(len(partitions))
        return Descent.join(
            [descend(self.criterion, partitions[part], ticking, self.max_iter) for part in parts]
        )

    def _select(self, partitions: Partitions) -> Partitions:
        """The next pool. A new record goes into the history."""
        pool = _best_distinct(partitions)
        if pool.loss[0] < self.history[-1] * (1 - SAME):
            self.history.append(pool.loss[0])
        return pool


def _best_distinct(partitions: Partitions) -> Partitions:
    return partitions[_ranking(partitions.loss)[:POOL]]


def _ranking(losses: np.ndarray) -> np.ndarray:
    """Indices of the distinct losses, lowest first.

    Of equal losses the earliest is taken, so that a processor's rounding decides nothing.
    """
    order = np.argsort(losses)
    is_new = np.diff(losses[order], prepend=-np.inf) > SAME * losses[order]
    return np.minimum.reduceat(order, np.flatnonzero(is_new))
