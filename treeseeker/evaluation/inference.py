"""How sure a score is: 95% confidence intervals, and a paired test between two methods."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from pydantic import BaseModel

Interval = tuple[float, float]

_Z = NormalDist().inv_cdf(0.975)
_RESAMPLES = 2000


class PairedTest(BaseModel):
    """The first method against the second, on the same questions."""

    difference: float
    interval: Interval
    wins: int
    losses: int
    """Questions that only the first got right, and that only the second did."""
    p_value: float


def wilson(hits: int, trials: int) -> Interval:
    """Unlike the usual interval, it keeps its width at 0% and 100%, which small suites reach."""
    centre = hits + _Z**2 / 2
    reach = _Z * math.sqrt(hits * (trials - hits) / trials + _Z**2 / 4)
    low, high = ((centre + side * reach) / (trials + _Z**2) for side in (-1, 1))
    return (low if hits else 0.0), (high if hits < trials else 1.0)


def bootstrap(parts: Sequence[float], wholes: Sequence[float] | None = None) -> Interval:
    """For the sum of `parts` over the sum of `wholes`, which are positive, or else for their mean.

    Questions are resampled, not citations, since those of one answer stand and fall together.
    """
    above = np.array(parts, dtype=float)
    below = np.ones_like(above) if wholes is None else np.array(wholes, dtype=float)
    drawn = np.random.default_rng(0).integers(len(above), size=(_RESAMPLES, len(above)))
    low, high = np.quantile(above[drawn].sum(axis=1) / below[drawn].sum(axis=1), [0.025, 0.975])
    return float(low), float(high)


def compare(first: Sequence[bool], second: Sequence[bool]) -> PairedTest:
    """McNemar's exact test, two-sided: only the questions on which they differ are evidence."""
    gaps = [a - b for a, b in zip(first, second, strict=True)]
    wins, losses = gaps.count(1), gaps.count(-1)
    tail = sum(math.comb(wins + losses, k) for k in range(min(wins, losses) + 1))
    return PairedTest(
        difference=(wins - losses) / len(gaps),
        interval=bootstrap(gaps),
        wins=wins,
        losses=losses,
        p_value=min(1.0, 2 * tail / 2 ** (wins + losses)),
    )
