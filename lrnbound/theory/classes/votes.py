"""Weighted votes of the members of a class, as boosting makes. docs/proofs.md counts them."""

import math
from functools import cached_property

from lrnbound.numerics.counts import LOG_EXACT, doubled, power, sauer, smaller, upper_log_choose
from lrnbound.numerics.reals import LN2, Magnitude, lower, upper
from lrnbound.numerics.search import gallop
from lrnbound.theory.classes.binary import BinaryClass


class Vote(BinaryClass):
    """The sign of a weighted sum of a constant and `votes` members of `base`."""

    base: BinaryClass
    votes: int

    def _check(self) -> None:
        """Checks nothing, as the problem that holds its fields has checked them."""

    def described(self) -> str:
        return f"weighted votes, among {self.base.described()}"

    def vc_dimension(self) -> int:
        return self._dimension

    def growth(self, n: int) -> Magnitude:
        return smaller(self._count(n), sauer(n, self._dimension))

    @cached_property
    def _dimension(self) -> int:
        """A bound on the VC dimension: the last n before one whose count is surely below 2^n."""

        def shortfall(n: int) -> float:
            count = self._count(n)
            if count.exact is not None:
                return -1.0 if int(count.exact) >> n else 1.0
            return float(lower(n * LN2)) - float(upper(count.log))

        start = self.votes + 1  # the weights alone have this dimension
        return (
            gallop(shortfall, start, start, start, 1000 * start * (self.base.vc_dimension() + 1))
            or start
        )

    def _count(self, n: int) -> Magnitude:
        voters = _multisets(self.base.growth(n), self.votes)
        weightings = doubled(sauer(n - 1, self.votes))
        if isinstance(voters.exact, int) and isinstance(weightings.exact, int):
            return smaller(Magnitude.of(voters.exact * weightings.exact), power(2, n))
        return Magnitude(float(upper(voters.log + weightings.log)))


def _multisets(kinds: Magnitude, size: int) -> Magnitude:
    """C(kinds + size − 1, size)."""
    if kinds.log > LOG_EXACT:  # then adding `size` to `kinds` changes no digit of a float
        return Magnitude(float(upper(upper(size * kinds.log) - lower(math.lgamma(size + 1)))))
    n = math.ceil(kinds.exact or upper(math.exp(upper(kinds.log)))) + size - 1
    log = upper_log_choose(n, size)
    return Magnitude(log) if log > LOG_EXACT else Magnitude.of(math.comb(n, size))
