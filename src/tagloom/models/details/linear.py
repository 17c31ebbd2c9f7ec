"""Scores pairs from their words and distances alone. It needs only numpy to run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save_file

from tagloom.models.details.features import ABSENT, Hashes, features_of
from tagloom.models.details.layout import Numbers
from tagloom.models.details.pairs import Pairs, Table

PENALTY = 2.0  # on the squared weights, against the loss summed over all pairs
ITERATIONS = 60
# A feature that no true detail has is kept only if it is common, or there would be millions.
LEAST_COUNT = 4


@dataclass(frozen=True)
class LinearScorer:
    hashes: Hashes  # sorted, and `ABSENT` first
    weights: Table  # (hashes, choices)

    def _rows(self, features: Hashes) -> Numbers:
        rows = np.searchsorted(self.hashes, features).clip(max=len(self.hashes) - 1)
        return np.where(self.hashes[rows] == features, rows, 0)

    def log_odds(self, pairs: Pairs) -> Table:
        odds = pairs.prior.copy()
        for column in features_of(pairs).T:
            odds += self.weights[self._rows(column)]
        return odds

    def save(self, path: Path) -> None:
        save_file({"hashes": self.hashes, "weights": self.weights.astype(np.float16)}, path)

    @classmethod
    def load(cls, path: Path) -> Self:
        stored = load_file(path)
        return cls(stored["hashes"], stored["weights"].astype(np.float32))

    @classmethod
    def fitted(cls, pairs: Pairs) -> Self:
        """Logistic regression for each choice, on the pairs where it is known."""
        from scipy.optimize import minimize
        from scipy.sparse import csr_array
        from scipy.special import expit

        used = pairs.known.any(axis=1)
        features = features_of(pairs)[used]
        wanted, known, prior = pairs.wanted[used], pairs.known[used], pairs.prior[used]
        seen, counts = np.unique(features, return_counts=True)
        kept = [
            np.array([ABSENT]),
            seen[counts >= LEAST_COUNT],
            features[wanted.any(axis=1)].ravel(),
        ]
        hashes = np.unique(np.concatenate(kept))
        shape = len(hashes), wanted.shape[1]
        rows = cls(hashes, prior)._rows(features)
        edges = np.arange(len(rows) + 1) * rows.shape[1]
        present = (rows > 0).astype(np.float32).ravel()
        table = csr_array((present, rows.ravel(), edges), shape=(len(rows), len(hashes)))
        table.eliminate_zeros()
        # Each weight is scaled by how often it is met, and the search then takes far fewer steps.
        scale = (PENALTY + 0.05 * table.sum(axis=0)[:, None]) ** -0.5

        def loss(flat: Table) -> tuple[float, Table]:
            weights = (flat.reshape(shape) * scale).astype(np.float32)
            odds = table @ weights + prior
            errors = ((np.logaddexp(0, odds) - wanted * odds) * known).sum(dtype=float)
            slope = table.T @ ((expit(odds) - wanted) * known) + PENALTY * weights
            size = np.square(weights).sum(dtype=float)
            return errors + PENALTY / 2 * size, (slope * scale).ravel().astype(float)

        options = {"maxiter": ITERATIONS, "maxcor": 5}
        best = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options=options)
        # Rounded as a saved scorer's are, so that its scores are those that were tested.
        return cls(hashes, (best.x.reshape(shape) * scale).astype(np.float16).astype(np.float32))
