"""The least mean that an even mixture of bets on a sample's values rules out.

With K as in `few_values`, the mixture's wealth is the integral of exp(-K(z)) from 0 to 1. That is a
polynomial with a concave log, so Gauss's rule on each side of its peak is good to the last digits,
and whatever is cut off at the ends only lowers the wealth.
"""

import math
from collections.abc import Sequence

from lrnbound.numerics.few_values import Curve
from lrnbound.numerics.sampling import sample_of
from lrnbound.numerics.series import gauss_legendre

_E_FOLDS = 32  # from the peak to where the integral is cut off
_SLACK = 2e-12  # covers the quadrature


class Mixture:
    """The mixture's wealth and bound for one sample of bounded values.

    `deviations` are the distinct values less their mean, and `room` is the top less the mean. The
    floats count as exact. The counts are whole numbers.
    """

    def __init__(self, deviations: Sequence[float], counts: Sequence[int], room: float) -> None:
        self._sample = sample_of(deviations, counts, room)

    def upper_gap(self, log_delta: float) -> float:
        """The least gap, u less the mean, at which the wealth reaches 1/delta.

        It lies between the least deviation and `room`. It is within a relative 1e-10 of the truth,
        unless a change of 4e-12 in ln(delta) moves it by more than that.
        """
        sample = self._sample
        if log_delta == -math.inf:
            return sample.room
        if log_delta >= 0 and sample.least >= sample.mean:
            return min(sample.least, sample.room)  # every factor is 1 there
        budget = max(0.5 * math.log(sample.size) - log_delta, 0.5)
        return sample.least_gap(
            lambda gap: -log_delta - self.lower_log_wealth(gap), math.sqrt(2 * budget), budget / 2
        )

    def lower_log_wealth(self, gap: float) -> float:
        """ln W, at the mean that lies `gap` above the sample's."""
        sample = self._sample
        if gap >= sample.top:
            return math.inf
        at = sample.saddle(gap)
        curve, z, q = sample.curve(at), at.z, at.q
        slope = (q - z) * at.width
        total = 0.0
        for end in (-1 / (q * at.width), 1 / (z * at.width)):
            steepest = slope + math.copysign(at.slope_error, end)
            reach = _reach(curve, steepest, end)
            for node, weight in gauss_legendre():
                step = node * reach
                total += abs(reach) * weight * math.exp(-steepest * step - curve(step)[0].real)
        last = reach * at.width * max(gauss_legendre())[0]
        merging = sample.merging_error(at.gap, z * (1 + q * last), q * (1 - z * last))
        return math.log(total * z * q * at.width) - at.log - at.log_error - merging - _SLACK


def _reach(curve: Curve, slope: float, end: float) -> float:
    """A step towards `end` by which the integrand has died out, or else `end` itself."""
    step = math.copysign(math.sqrt(2 * _E_FOLDS), end)  # enough for a normal curve
    for _ in range(3):
        if step / end > 0.99:
            return end
        value, first, _ = curve(step)
        step += (_E_FOLDS - slope * step - value.real) / (slope + first.real)
    return end if step / end > 1 else step
