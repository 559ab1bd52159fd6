"""How many patterns a decision tree can make."""

import math
from functools import lru_cache

from lrnbound.numerics.counts import LOG_EXACT, falling_sum, power, smaller, upper_log_choose
from lrnbound.numerics.reals import LN2, Magnitude, upper
from lrnbound.numerics.search import gallop


def growth(leaves: int, dim: int, n: int, labels: int = 2) -> Magnitude:
    """The most patterns on n points; with more than two `labels`, of right and wrong."""
    splits = min(leaves, n) - 1
    if 2 * splits >= n:  # the last term alone is at least 4^splits
        return power(2, n)
    log = _upper_log_sum(splits, dim, n, labels)
    if log > LOG_EXACT:
        return smaller(power(2, n), Magnitude(log))
    total = sum(
        labels * math.comb(2 * k, k) // (k + 1) * (labels * dim) ** k * math.comb(n - 1, k)
        for k in range(splits + 1)
    )
    return smaller(power(2, n), Magnitude.of(total))


def _upper_log_sum(splits: int, dim: int, n: int, labels: int = 2) -> float:
    """ln Σ Catalan(k)·dim^k·C(n − 1, k)·labels^(k+1), over k up to `splits`, which is below n/2.

    Each term is at most half the next, so a term bounds the sum of those before it.
    """
    total = falling_sum(
        k * (k + 1) / (2 * labels * dim * (2 * k - 1) * (n - k)) for k in range(splits, 0, -1)
    )
    shapes = upper_log_choose(2 * splits, splits) - math.log(splits + 1)
    choices = math.log(labels) + shapes + splits * math.log(labels * dim)
    last = choices + upper_log_choose(n - 1, splits)
    return (last + math.log(total)) * (1 + 1e-14)


@lru_cache(maxsize=64)
def upper_vc_dimension(leaves: int, dim: int) -> int:
    """A bound on the VC dimension: the last n before one whose count is surely below 2^n."""

    def shortfall(n: int) -> float:
        if 2 * (leaves - 1) >= n:
            return -1.0
        return n * LN2 - float(upper(_upper_log_sum(leaves - 1, dim, n)))

    # With 1e9 features, the count falls below 2^n before n is 50 times the leaves.
    return gallop(shortfall, leaves, leaves, leaves, 1000 * leaves) or leaves
