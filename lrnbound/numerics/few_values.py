"""A sample of bounded values, and the product over it that `gaffke` and `mixture` integrate.

For a candidate mean u below the top of the range, each value v has b = (v - u)/(top - u) <= 1, and

    K(z) = -Σ ln(1 - b z),    0 < z < 1.

A point z comes with q = 1 - z, since either can be as small as 1/m. This module has plain Python
for a few distinct values, as importing NumPy would outlast the work. `many_values` has the rest.
"""

import cmath
import math
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from lrnbound.numerics.search import gallop

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SERIES_BELOW = 0.1  # the size of y up to which `log_rest` holds
_HEAVY = 1e4  # a count that would make the rounding of a logarithm felt
_TOLERANCE = 1e-12
_FAR = 40.0  # e-folds of top - u, past which u is the top to the last bit
_MOST_STEPS = 200

Operand = TypeVar("Operand", float, complex, "NDArray[np.float64]")
Curve = Callable[[complex], tuple[complex, complex, complex]]  # a value and two derivatives


class Sums(NamedTuple):
    """A sum in two forms. With the linear part taken out, which is known exactly, small terms
    do not cancel. Large ones then would, and are better left as they are."""

    plain: float
    plain_size: float  # the same sum of absolute values
    rest: float  # without the linear part, which leaves no term negative


class Saddle(NamedTuple):
    """The z at which z q exp(-K) peaks. Steps from it are in units of z q."""

    gap: float
    z: float
    q: float
    log: float  # K(z)
    log_error: float
    width: float  # 1/sqrt of the curvature of K - ln(z q)
    slope_error: float  # what is left of the slope of K - ln(z q), times the width


class FewValues:
    """Values less their mean, with their counts. The mean need not have been exact."""

    rounding = 1e-14  # of a sum, relative to the sum of its terms' sizes

    def __init__(self, deviations: Sequence[float], counts: Sequence[float], room: float) -> None:
        pairs = zip(deviations, counts, strict=True)
        self.pairs = sorted([(float(v), float(n)) for v, n in pairs if n])
        self.size = sum([n for _, n in self.pairs])
        self.least = self.pairs[0][0]
        self.room = float(room)
        self.top = max(self.room, self.pairs[-1][0])

    @cached_property
    def mean(self) -> float:
        """The mean of the deviations, summed exactly.

        At m = 1e15, one rounded product is 1e-8 of a standard error.
        """
        top, bottom = 0, 1
        for v, n in self.pairs:
            (a, b), (c, d) = v.as_integer_ratio(), n.as_integer_ratio()
            common = max(bottom, b * d)
            top, bottom = top * (common // bottom) + a * c * (common // (b * d)), common
        c, d = self.size.as_integer_ratio()
        return top * d / (bottom * c)

    @cached_property
    def standard_error(self) -> float:
        return math.hypot(*[v * (math.sqrt(n) / self.size) for v, n in self.pairs])

    def least_gap(self, excess: Callable[[float], float], score: float, extra: float) -> float:
        """The least gap seen to have `excess` <= 0, and else `room`.

        The search starts `score` standard errors up, and as far again as `extra` more values at
        the top would move the mean. It runs over ln(top - u), in which far tails are straight.
        """
        mean, top, known = self.mean, self.top, cache(excess)
        if top <= mean:
            return self.room

        def gap(x: float) -> float:
            return max(min(mean - (top - mean) * math.expm1(-x), top), self.least)

        spread = self.standard_error / (top - mean)
        start = math.log1p(max(score * spread, -0.5)) + extra / self.size
        step = (abs(start) + min(spread, 1) + 1 / self.size) / 16
        boldest = math.log(top - mean) - math.log(top - self.least)
        if boldest > -1:
            boldest = -math.log1p((mean - self.least) / (top - mean))
        found = gallop(lambda x: known(gap(x)), start, step, _FAR, boldest, _TOLERANCE)
        return self.room if found is None else min(gap(found), self.room)

    def saddle(self, gap: float) -> Saddle:
        """The saddle point for a gap below the top.

        A gap too near the top for floats is lowered, which is safe.
        """
        gap = min(gap, self.top - (self.top - self.least) * 1e-280)
        linear = (self.mean - gap) / (self.top - gap) * self.size
        linear_size = (abs(self.mean) + abs(gap)) / (self.top - gap) * self.size

        def total(sums: Sums, factor: float) -> tuple[float, float]:
            size = factor * linear_size + sums.rest
            if size < sums.plain_size:
                return factor * linear + sums.rest, size * self.rounding
            return sums.plain, sums.plain_size * self.rounding

        low, high = 0.5 / (self.size + 1), 2 * (self.size + 1)
        odds = 1 / math.sqrt(self.size + 1)
        for step in range(_MOST_STEPS):
            z, q = odds / (1 + odds), 1 / (1 + odds)
            sums, curvature = self.slopes(gap, z, q)
            slope, error = total(sums, z * q)
            slope += z - q
            width = 1 / math.sqrt(curvature + z * z + q * q)
            if abs(slope) <= error + self.rounding / width or high - low <= 1e-15 * low:
                break
            if slope > 0:
                high, odds = odds, _nearer_odds(z, q, slope, curvature)
            else:
                low, odds = odds, 1 / _nearer_odds(q, z, -slope, curvature)
            slow = step > 4 and step % 2 and abs(slope) * width > 0.5
            if slow or not low <= odds <= high:
                odds = math.sqrt(low * high)
            elif odds in (low, high):
                break
        log, log_error = total(self.logs(gap, z, q), z)
        return Saddle(gap, z, q, log, log_error, width, (abs(slope) + error) * width)

    def slopes(self, gap: float, z: float, q: float) -> tuple[Sums, float]:
        """z q K'(z), and (z q)^2 K''(z)."""
        top, below = self.top, self.top - gap
        plain = size = rest = curvature = 0.0
        for v, n in self.pairs:
            y = (v - gap) / below * z
            pull = y * q / (q + (top - v) / below * z)
            term = n * pull
            plain += term
            size += abs(term)
            rest += term * y
            curvature += term * pull
        return Sums(plain, size, rest), curvature

    def logs(self, gap: float, z: float, q: float) -> Sums:
        """K(z), the log of the product that this module defines."""
        top, below = self.top, self.top - gap
        plain = size = rest = 0.0
        for v, n in self.pairs:
            y = (v - gap) / below * z
            log = -math.log1p(-y) if y < 0.5 else -math.log(q + (top - v) / below * z)
            plain += n * log
            size += n * abs(log)
            rest += n * (log_rest(y) if abs(y) < SERIES_BELOW else log - y)
        return Sums(plain, size, rest)

    def curve(self, at: Saddle) -> Curve:
        """K less its tangent at the saddle, for a step from there that is counted in widths."""
        top, gap, z, q = self.top, at.gap, at.z, at.q
        below, unit = top - gap, z * q * at.width
        pulls = [((v - gap) / below * unit / (q + (top - v) / below * z), n) for v, n in self.pairs]
        return curve_of(pulls)

    def merging_error(self, gap: float, z: float, q: float) -> float:
        """How far K may be off at z or below, because values were merged."""
        return 0.0


def curve_of(pulls: Sequence[tuple[float, float]]) -> Curve:
    """Σ n (-ln(1 - y) - y) over the pairs (g, n), where y is g times the step."""
    atanh = cmath.atanh  # -ln(1 - y) = 2 atanh(y/(2 - y)), and cmath has no log1p
    # Python's arithmetic is quicker when both sides are complex.
    terms = [(complex(g), complex(n), n > _HEAVY) for g, n in pulls]

    def curve(step: complex) -> tuple[complex, complex, complex]:
        value = first = second = 0j
        for g, n, heavy in terms:
            y = step * g
            if heavy and abs(y) < SERIES_BELOW:
                value += log_rest(y) * n
            else:
                value += (atanh(y / (2 + 0j - y)) * (2 + 0j) - y) * n
            slope = g / (1 + 0j - y)
            term = slope * n
            first += term * y
            second += term * slope
        return value, first, second

    return curve


def log_rest(y: Operand) -> Operand:
    """-ln(1 - y) - y, for a small y: real, complex or an array."""
    t = y / (2.0 - y)
    s = t * t
    odd = 2 / 3 + s * (2 / 5 + s * (2 / 7 + s * (2 / 9 + s * (2 / 11 + s * (2 / 13)))))
    return t * (y + s * odd)


def _nearer_odds(z: float, q: float, slope: float, curvature: float) -> float:
    """Newton's step towards z = 0, with the pole there kept exact so that it is never crossed."""
    a = (curvature + z * z) / q
    b = slope + q - a
    root = math.hypot(b, 2 * math.sqrt(a * q))
    shrink = 2 * q / (b + root) if b > 0 else (root - b) / (2 * a)
    # Close by, 1 - shrink would be all rounding; this is the same number from the quadratic.
    moved = slope / (a + q / shrink)
    return z * (1 - moved if moved < 0.5 else shrink) / (q + z * moved)
