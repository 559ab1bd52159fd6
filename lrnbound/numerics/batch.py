"""Binomial gaps for thousands of counts at once: SciPy guesses, and its tail certifies."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, betaincc, betainccinv

# Inside these limits the tests hold SciPy's tail to a tenth of _TAIL_SLACK.
MOST_TRIALS = 10**8
LOG_DELTAS = (math.log(1e-100), math.log(0.25))
_TAIL_SLACK = 2e-11
_GAP_SLACK = 5e-11
Floats = NDArray[np.float64]


def certified_binomial_gaps(
    counts: Sequence[int], trials: Sequence[int], log_deltas: Sequence[float]
) -> list[float | None]:
    """Upper gaps within a relative 2e-10 of the truth, and None where that was not shown."""
    k, m, log_delta = (np.array(x, dtype=np.float64) for x in (counts, trials, log_deltas))
    gaps = np.full(len(k), np.nan)
    fit = (k < m) & (m <= MOST_TRIALS) & (log_delta > LOG_DELTAS[0]) & (log_delta < LOG_DELTAS[1])
    a, b, share, delta = k[fit] + 1, m[fit] - k[fit], k[fit] / m[fit], np.exp(log_delta[fit])
    guess = betainccinv(a, b, delta) - share
    found = _certified(a, b, share, delta, guess)
    # About one guess in a hundred is off in its tenth digit, which a secant step mends.
    redo = np.flatnonzero(np.isnan(found))
    a, b, share, delta, guess = (x[redo] for x in (a, b, share, delta, guess))
    here, there = (betaincc(a, b, share + guess * scale) for scale in (1, 1 - 1e-6))
    with np.errstate(all="ignore"):
        guess *= 1 + 1e-6 * (here - delta) / (there - here)
    found[redo] = _certified(a, b, share, delta, guess)
    gaps[fit] = found
    return [None if math.isnan(gap) else gap for gap in gaps.tolist()]


def _certified(a: Floats, b: Floats, share: Floats, delta: Floats, guess: Floats) -> Floats:
    """Each guess raised by a hair, if that holds and a hair below the guess does not; else NaN."""
    above, below = share + guess * (1 + _GAP_SLACK), share + guess * (1 - _GAP_SLACK)
    safe = betaincc(a, b, above) <= delta * (1 - _TAIL_SLACK)
    tight = betainc(b, a, 1 - below) >= delta  # four times faster, and safety does not rest on it
    # Floats p and 1 - p must leave enough digits of the gap, and of the mirror's lower bound.
    roomy = (guess > 1e-5) & (1 - above > guess / 4)
    return np.where(safe & tight & roomy, above - share * (1 - 2e-16), np.nan)
