"""`FewValues` in NumPy, at a cost per bound that does not grow with the number of values.

Many values are merged, once: those in a narrow bin give way to the two points of Gauss's rule,
which have the same count and first three moments. The fourth moments bound what this changes.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lrnbound.numerics.few_values import (
    SERIES_BELOW,
    Curve,
    FewValues,
    Saddle,
    Sums,
    curve_of,
    log_rest,
)

Floats = NDArray[np.float64]
_MERGE_ABOVE = 8192  # distinct values
_BIN_RATIO = 1.008  # of the ends of a bin, measured from the mean and also from the top
_EVEN_BINS = 256
_PLAIN_SUM_UP_TO = 1e7  # examples; the rounding of the mean counts sqrt(m) times
_SERIES_RADIUS = 0.4
_LOOP_UP_TO = 24  # terms that Python adds sooner than NumPy starts


class ManyValues(FewValues):
    rounding = 5e-14

    def __init__(self, deviations: Sequence[float], counts: Sequence[float], room: float) -> None:
        v, n = np.asarray(deviations, dtype=np.float64), np.asarray(counts, dtype=np.float64)
        if not n.all():
            v, n = v[n > 0], n[n > 0]
        if (v[1:] < v[:-1]).any():
            order = np.argsort(v)
            v, n = v[order], n[order]
        self.pairs = []
        self.size = float(n.sum())
        self.least, self.room = float(v[0]), float(room)
        self.top = max(self.room, float(v[-1]))
        # A power of two, so that dividing by it is exact and no power of a value overflows.
        self._unit = math.ldexp(0.5, math.frexp(max(-self.least, self.top))[1])
        v = v / self._unit
        self.mean = _upper_total(v, n, self.size) / self.size * self._unit
        self.standard_error = math.sqrt(float((v * v) @ n)) / self.size * self._unit
        ceilings = fourth_moments = np.empty(0)
        if len(v) > _MERGE_ABOVE:
            v, n, ceilings, fourth_moments = _merged(v, n, self.top / self._unit)
        self._values, self._counts = v * self._unit, n
        self._depths = self.top - self._values
        self._bin_depths = self.top - ceilings * self._unit
        self._bin_spreads = fourth_moments**0.25 * self._unit

    def _terms(self, gap: float, z: float, q: float) -> tuple[Floats, Floats]:
        """b z and 1 - b z, each without cancellation."""
        below = self.top - gap
        return (self._values - gap) / below * z, self._depths / below * z + q

    def slopes(self, gap: float, z: float, q: float) -> tuple[Sums, float]:
        y, factors = self._terms(gap, z, q)
        pulls = y / factors * q
        terms = self._counts * pulls
        sums = Sums(float(terms.sum()), float(np.abs(terms).sum()), float((terms * y).sum()))
        return sums, float((terms * pulls).sum())

    def logs(self, gap: float, z: float, q: float) -> Sums:
        y, factors = self._terms(gap, z, q)
        logs = -np.log1p(-np.minimum(y, 0.5))
        logs[y > 0.5] = -np.log(factors[y > 0.5])
        small = np.abs(y) < SERIES_BELOW
        rests = logs - y
        rests[small] = log_rest(y[small])
        return Sums(*(float((self._counts * x).sum()) for x in (logs, np.abs(logs), rests)))

    def curve(self, at: Saddle) -> Curve:
        y, factors = self._terms(at.gap, at.z, at.q)
        pulls = y / factors * (at.q * at.width)
        reach = 10.0  # widths, by when a normal curve has died out
        within = _curve_within(pulls, self._counts, reach)

        def curve(step: complex) -> tuple[complex, complex, complex]:
            nonlocal reach, within
            if abs(step) > reach:
                reach = 4 * abs(step)
                within = _curve_within(pulls, self._counts, reach)
            return within(step)

        return curve

    def merging_error(self, gap: float, z: float, q: float) -> float:
        """How far K may be off at z or below, because values were merged.

        Gauss's remainder: the fourth derivative of ln(1 - b z) over 4!, times the moment.
        """
        squares = (self._bin_spreads * z / (self._bin_depths * z + (self.top - gap) * q)) ** 2
        return float((squares * squares).sum()) / 4


def _upper_total(v: Floats, n: Floats, size: float) -> float:
    """Σ n v."""
    products = v * n
    if size <= _PLAIN_SUM_UP_TO:
        return float(products.sum() + 4e-15 * np.abs(products).sum())
    # Dekker's product: halves of 26 bits multiply exactly, which recovers what was rounded off.
    (a, b), (c, d) = _halves(v), _halves(n)
    lost = ((a * c - products) + a * d + b * c) + b * d
    return math.fsum([*products.tolist(), float(lost.sum())])


def _halves(x: Floats) -> tuple[Floats, Floats]:
    stretched = x * (2.0**27 + 1)
    high = stretched - (stretched - x)
    return high, x - high


def _bin_starts(v: Floats, n: Floats, top: float) -> NDArray[np.intp]:
    """Bins that are narrow beside their distances from the mean and from the top."""
    ladder = 4 * _BIN_RATIO ** -np.arange(math.log(1e17) / math.log(_BIN_RATIO))
    outer = ladder[ladder > float(np.abs(v) @ n / n.sum()) / 2]
    cuts = np.searchsorted(v, np.concatenate([top - ladder, outer, -outer]))
    even = np.arange(0, len(v), len(v) // _EVEN_BINS)
    starts = np.sort(np.concatenate([even, cuts[cuts < len(v)]]))
    return starts[np.diff(starts, prepend=-1) > 0]


def _merged(v: Floats, n: Floats, top: float) -> tuple[Floats, Floats, Floats, Floats]:
    """The values and counts after each narrow bin is merged.

    With them come each merged bin's largest value, and its Σ n (v - its mean)^4.
    """
    starts = _bin_starts(v, n, top)
    lengths = np.diff(starts, append=len(v))
    floors, ceilings = v[starts], v[starts + lengths - 1]
    merge = (lengths > 2) & (ceilings > floors)
    widths = np.where(merge, ceilings - floors, 1.0)
    sizes = np.add.reduceat(n, starts)
    offsets = (v - np.repeat(floors, lengths)) / np.repeat(widths, lengths)
    centres = np.add.reduceat(n * offsets, starts) / sizes
    offsets -= np.repeat(centres, lengths)
    powers, moments = n * offsets, []
    for _ in range(3):
        powers *= offsets
        moments.append(np.add.reduceat(powers, starts)[merge])
    second, third, fourth = moments
    floors, ceilings, widths, sizes, centres = (
        x[merge] for x in (floors, ceilings, widths, sizes, centres)
    )
    variance, lean = second / sizes, third / second / 2
    far = lean + np.copysign(np.sqrt(lean * lean + variance), lean)
    near = -variance / far
    # Rounded up, since a larger value can only raise a bound.
    points = [np.nextafter(floors + (centres + x) * widths, ceilings) for x in (far, near)]
    kept = np.repeat(~merge, lengths)
    values = np.concatenate([v[kept], *(np.minimum(x, ceilings) for x in points)])
    counts = np.concatenate([n[kept], sizes * near / (near - far), sizes * far / (far - near)])
    return values, counts, ceilings, fourth * widths**4


def _curve_within(pulls: Floats, counts: Floats, reach: float) -> Curve:
    """`curve_of` for steps up to `reach`, with all the weak pulls in one power series."""
    weak = np.abs(pulls) * reach <= _SERIES_RADIUS
    y = pulls[weak] * reach
    powers, series = counts[weak] * y * y, [0.0, 0.0]
    # An even power bounds all later ones, which shrink by the radius or more.
    while len(series) % 2 == 0 or series[-1] > 1e-15:
        series.append(float(powers.sum()) / len(series))
        powers *= y
    series.reverse()
    strong = _array_curve(pulls[~weak], counts[~weak])

    def curve(step: complex) -> tuple[complex, complex, complex]:
        x, value, first, second = step / reach, 0j, 0j, 0j
        for coefficient in series:
            second = second * x + first
            first = first * x + value
            value = value * x + coefficient
        a, b, c = strong(step)
        return a + value, b + first / reach, c + 2 * second / reach**2

    return curve


def _array_curve(pulls: Floats, counts: Floats) -> Curve:
    if len(pulls) <= _LOOP_UP_TO:
        return curve_of(list(zip(pulls.tolist(), counts.tolist(), strict=True)))
    linear, weights = float(counts @ pulls), (counts * pulls * pulls).astype(np.complex128)

    def curve(step: complex) -> tuple[complex, complex, complex]:
        factors = 1 - pulls * step
        # In parts, which is several times faster than NumPy's complex logarithm.
        log = complex(counts @ np.log(np.abs(factors)), counts @ np.angle(factors))
        inverses = 1 / factors
        first, second = complex(weights @ inverses), complex(weights @ (inverses * inverses))
        return -log - linear * step, first * step, second

    return curve
