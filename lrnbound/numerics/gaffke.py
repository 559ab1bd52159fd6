"""The tail of a mean with flat Dirichlet weights, over a sample and one more value at the top.

With K as in `few_values`, the tail P[Σ (v - u) G > 0] is the integral of exp(K(z))/(z(1 - z)) over
2 pi i, along any upward path that crosses the real line between 0 and 1. The closed form, a divided
difference, cancels, and Monte Carlo is neither safe nor repeatable.
"""

import cmath
import math
from collections.abc import Sequence

from lrnbound.numerics.descent import FINE, ROUGH, Descent, Quadrature, descend
from lrnbound.numerics.few_values import Saddle
from lrnbound.numerics.inverses import straightened
from lrnbound.numerics.sampling import sample_of

_MOST_TERMS = 1500  # of the recurrence for three values; by then the integral is quicker
_MOST_EXAMPLES = 200  # for the recurrence over all of them, likewise


class Gaffke:
    """Gaffke's tail and bound for one sample of bounded values.

    `deviations` are the distinct values less their mean, and `room` is the top less the mean. The
    floats count as exact. `counts` may be any reals from 0 up, if their sum is positive.
    """

    def __init__(self, deviations: Sequence[float], counts: Sequence[float], room: float) -> None:
        self._sample = sample = sample_of(deviations, counts, room)
        self._every: list[float] = []
        if sample.size <= _MOST_EXAMPLES and not any(n % 1 for n in counts):
            pairs = zip(deviations, counts, strict=True)
            self._every = [*(float(v) for v, n in pairs for _ in range(int(n))), sample.top]

    def upper_gap(self, log_delta: float) -> float:
        """The least gap, u less the mean, whose tail is at most delta.

        It is within a relative 1e-10 of the truth, unless a change of 1e-12 in ln(delta) moves
        the gap by more than that: where the gap passes through 0, and for delta above 0.99.
        """
        sample = self._sample
        if log_delta >= 0:
            return min(sample.least, sample.room)
        if log_delta == -math.inf:
            return sample.room
        score = _rough_normal_score(log_delta)
        return sample.least_gap(
            lambda gap: straightened(self.upper_log_tail(gap), log_delta),
            score,
            extra=(2 + score * score) / 3 if score > 0 else 0.5,
        )

    def upper_log_tail(self, gap: float, against: float | None = None) -> float:
        """ln P[the weighted mean exceeds the sample's by more than `gap`].

        Giving the number that it will be compared `against` saves time. The comparison comes out
        the same, but a result that is clear of that number may be too high by 2e-4.
        """
        sample = self._sample
        if gap >= sample.top:
            return -math.inf
        if gap <= sample.least:
            return 0.0
        log = _by_recurrence(sample.pairs, sample.top, gap)
        if log is None and self._every:
            log = _by_race(self._every, gap)
        return min(self._by_integral(gap, against) if log is None else log, 0.0)

    def _by_integral(self, gap: float, against: float | None) -> float:
        at = self._sample.saddle(gap)
        values = self._sample.curve(at)
        top, origin = at.z * at.width, -at.q * at.width
        linear, product = top + origin, top * origin

        def curve(s: complex) -> tuple[complex, complex, complex]:
            """The integrand's log less its tangent, and two derivatives, with the poles at 0 and 1.

            The poles' angles have opposite signs, so one log will do for both.
            """
            value, first, second = values(s)
            both = (1 - top * s) * (1 - origin * s)
            slope = (linear - 2 * product * s) / both
            return (
                value - cmath.log(both) - linear * s,
                first + slope - linear,
                second + slope * slope - 2 * product / both,
            )

        merging = self._sample.merging_error(at.gap, at.z, at.q)

        def log_tail(rule: Quadrature) -> float:
            path = descend(curve, rule)
            log = _with_merging(path, at, merging) if merging else math.log(path.upper_integral)
            # The integral is a log-concave density at its mean, where its log's slope is below 2.
            return at.log + at.log_error + math.log(at.width) + log + 2 * at.slope_error

        if against is not None:
            rough = log_tail(ROUGH)
            if abs(rough - against) > 3 * ROUGH.slack:
                return rough
        return log_tail(FINE)


def _with_merging(path: Descent, at: Saddle, error: float) -> float:
    """The log of the integral, if K may be off by `error` at the saddle.

    The error grows as (z / (1 - b z))^4, and no |1 - g s| with real g is below Im s / |s|.
    """
    errors = [error * (abs(1 + at.q * at.width * s) * abs(s) / s.imag) ** 4 for s in path.points]
    worst = max(errors)
    pairs = zip(path.weights, errors, strict=True)
    added = sum(weight * math.exp(e - worst) * -math.expm1(-e) for weight, e in pairs)
    return worst + math.log(path.upper_integral * math.exp(-worst) + added)


def _by_recurrence(pairs: Sequence[tuple[float, float]], top: float, gap: float) -> float | None:
    """The log tail for up to three values with modest counts, the top among them; else None.

    One value is alone on its side of the gap. Its gamma variable is the time of the n-th tick of
    a Poisson clock, and the ticks within the other two are a sum of two negative binomials.
    """
    if not 0 < len(pairs) <= 3:
        return None
    terms = [*pairs[:-1], (top, pairs[-1][1] + 1)] if pairs[-1][0] == top else [*pairs, (top, 1.0)]
    if len(terms) > 3:
        return None
    top_alone = terms[-2][0] <= gap
    lone, ticks = terms.pop(-1 if top_alone else 0)
    if ticks > _MOST_TERMS or ticks % 1 or min(terms[0][1], terms[-1][1]) < 1:
        return None
    (v, m), (w, n) = terms if len(terms) == 2 else (terms[0], (gap, 0.0))
    p, r = (v - gap) / (v - lone), (w - gap) / (w - lone)
    log_none = -m * math.log1p((v - gap) / (gap - lone)) - n * math.log1p((w - gap) / (gap - lone))
    log_start = max(log_none, -600.0)
    # `term` is the chance of k ticks, scaled. Every step adds positive numbers.
    term, a, b, total, k = math.exp(log_start), 0.0, 0.0, 0.0, 0.0
    while k < ticks:
        total += term
        k += 1.0
        a, b = p * (a + term), r * (b + term)
        term = (m * a + n * b) / k
    if not top_alone:
        total = 0.0
        # The terms are log-concave, so the first negligible one is past the peak for good.
        while term > total * 1e-17:
            if k > _MOST_TERMS:
                return None
            total += term
            k += 1.0
            a, b = p * (a + term), r * (b + term)
            term = (m * a + n * b) / k
    if not (1e-280 < total < math.inf and log_none > -math.inf):
        return None
    log = math.log(total)
    return log + (log_none - log_start) + 1e-15 * (k - log_none + abs(log) + 10)


def _by_race(values: Sequence[float], gap: float) -> float | None:
    """The log tail, with a step for each pair of values on opposite sides; None if it underflows.

    The weights are exponential times. Run those above the gap one after another, and those below
    likewise: the tail is the chance that the ones below run out first. As the times have no memory,
    of the two that are running, each ends first with a chance in proportion to the other's mean.
    """
    below = [gap - v for v in values if v < gap]
    chances = [0.0] * len(below)  # to win with k + 1 left below, and with those so far above
    for p in (v - gap for v in values if v > gap):
        chance = 1.0
        for k, q in enumerate(below):
            chance = chances[k] = (p * chance + q * chances[k]) / (p + q)
    if not chances[-1] > 1e-250:
        return None
    log = math.log(chances[-1])
    return log + 1e-15 * (len(values) - log)  # every step adds positive numbers


def _rough_normal_score(log_delta: float) -> float:
    """The upper quantile of a normal distribution, to about 0.003: a start for the search."""
    lesser = min(log_delta, math.log(-math.expm1(log_delta)))
    t = math.sqrt(-2 * lesser)
    score = t - (2.30753 + 0.27061 * t) / (1 + t * (0.99229 + 0.04481 * t))
    return score if lesser == log_delta else -score
