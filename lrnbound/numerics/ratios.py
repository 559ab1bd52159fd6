"""Two bounds that invert the ratio P[Bin(n, u) > k] / (n u P[Bin(m, u) = k]), which rises with u.

With n = m + 1 it is Robbins's mixture, and with n = m it is Campi and Garatti's. The tail is an
incomplete beta integral, so k need not be whole. Each bound is an end that was seen to hold. It is
within a relative 1e-10 of the truth, unless a change of 1e-12 in ln(delta) moves it by more than
that, as where the gap passes through 0.
"""

import math
from fractions import Fraction

from lrnbound.numerics.counts import stirling_rest
from lrnbound.numerics.few_values import SERIES_BELOW, log_rest
from lrnbound.numerics.inverses import gap_from_zero
from lrnbound.numerics.reals import Exact, Real, ln
from lrnbound.numerics.search import gallop
from lrnbound.numerics.series import gauss_legendre

_TOLERANCE = 1e-13
_SLACK = 5e-13  # covers the quadrature and the Stirling terms
_E_FOLDS = 38  # what lies below e^-38 of a sum does not reach its last digit
_LOG_TINY = -660.0  # the least ln(1 - u) that is tried


def upper_stable_gap(j: int, m: int, log_delta: float) -> Real:
    """Campi and Garatti's epsilon(j), less j/m."""
    if j >= m:
        return 1 - Fraction(j, m)
    return _upper_gap(Fraction(j, m), m, m, log_delta)


def upper_mixture_gap(share: Exact, m: int, log_delta: float) -> Real:
    """The `mixture` bound less `share`, for m times `share` errors."""
    return 0 if share == 1 else _upper_gap(share, m, m + 1, log_delta)


def _upper_gap(share: Exact, m: int, n: int, log_delta: float) -> Real:
    """The least gap above `share` at which the ratio reaches 1/delta.

    Searches over x, the e-folds by which 1 - u lies below 1 - share.
    """
    if share == 0 and log_delta >= 0:
        return 0
    rest = 1 - share
    r, s, log_s = float(share), float(rest), ln(rest)
    if log_s <= _LOG_TINY or log_delta == -math.inf:
        return rest
    budget = max(0.5 * math.log1p(m * r / s) - log_delta, 0.5) / m
    guess = math.log1p(math.sqrt(2 * budget * r / s)) + budget / s

    def excess(x: float) -> float:
        return -log_delta - _lower_log_ratio(r, s, m, n, x)

    x = gallop(excess, guess, min(guess / 8, 10), log_s - _LOG_TINY, log_s, _TOLERANCE)
    if x is None:
        return rest
    return -share if x == log_s else rest * gap_from_zero(x)


def _lower_log_ratio(r: float, s: float, m: int, n: int, x: float) -> float:
    """The log of the ratio at 1 - u = s exp(-x), where r = k/m and s = 1 - r."""
    fall = -math.expm1(-x)
    gap = s * fall
    u, v = max(r + gap, 0.0), s * math.exp(-x)
    fewer = m + 1 - n
    ones, zeros = m * r, max(m * s - fewer, 0.0)  # the powers of t and 1 - t in the beta integral
    lead = m * gap - fewer * u  # zeros u - ones v, without cancellation
    if lead < v - u:
        # Below the mean of the beta distribution, integrate from u down.
        return fewer * x + math.log(_beta_side(zeros, u / v, 1 - lead / v)) - _SLACK
    # Above it, take the part from u up away from the whole.
    kl = s * (log_rest(fall) if abs(fall) < SERIES_BELOW else x - fall)
    kl += r * _log1p_rest(gap / r) if r > 1e-280 else gap
    stirling = _stirling_rest(ones) + _stirling_rest(m * s) - stirling_rest(m)
    log = m * kl * (1 - 2e-14) + stirling - math.log(n * u)
    log_part = fewer * x + math.log(v / u) - log  # but for `_beta_side`, which is about 1 or less
    if log_part > -_E_FOLDS:
        log += math.log1p(-math.exp(log_part) * _beta_side(ones, v / u, 1 + lead / u))
    return log - _SLACK


def _beta_side(power: float, odds: float, decay: float) -> float:
    """The integral over y > 0 of (1 + odds (1 - e^-y))^power exp(-(decay + power odds) y).

    Its log is concave, and starts from 0 with the slope -`decay`.
    """
    drift = power * odds

    def drop(y: float) -> float:
        w = -math.expm1(-y)
        bend = log_rest(w) if w < SERIES_BELOW else y - w
        return decay * y + drift * bend + power * _log1p_rest(odds * w)

    # A parabola falls short of the end, and from there Newton's step can only pass it.
    reach = 2 * _E_FOLDS / (decay + math.sqrt(decay**2 + 2 * _E_FOLDS * drift * (1 + odds)))
    w = -math.expm1(-reach)
    reach += (_E_FOLDS - drop(reach)) / (decay + drift * (1 + odds) * w / (1 + odds * w))
    # The first panel is short because a branch point can lie just left of 0.
    return sum(
        length * weight * math.exp(-drop(start + length * node))
        for start, length in ((0.0, 0.1 * reach), (0.1 * reach, 0.9 * reach))
        for node, weight in gauss_legendre()
    )


def _log1p_rest(x: float) -> float:
    """x - ln(1 + x)."""
    return log_rest(-x) if abs(x) < SERIES_BELOW else x - math.log1p(x)


def _stirling_rest(x: float) -> float:
    """`stirling_rest` for a count that need not be whole."""
    if x >= 16:
        return stirling_rest(x)  # type: ignore[arg-type]  # its series holds for any real
    return math.lgamma(x + 1) - x * math.log(x) + x if x else 0.0
