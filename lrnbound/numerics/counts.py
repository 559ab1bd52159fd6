"""Binomial coefficients and their sums, as logs that never fall short."""

import math
from collections.abc import Iterable

from lrnbound.numerics.reals import LN2, Magnitude, Real
from lrnbound.numerics.series import later_terms

LOG_EXACT = 70  # counts up to e^70, which covers 30 digits, are also kept as integers


def stirling_rest(n: int) -> float:
    """ln n! - (n ln n - n). Differences of `lgamma` lose every digit by n = 1e15; these do not."""
    if n < 16:
        return math.log(math.factorial(n) / n**n) + n
    x = 1 / (n * n)
    series = 1 / 12 - x * (1 / 360 - x * (1 / 1260 - x * (1 / 1680 - x / 1188)))
    return 0.5 * math.log(math.tau * n) + series / n


def choose_rest(n: int, k: int) -> float:
    """ln C(n, k) less its leading term, n times the entropy of k/n."""
    return stirling_rest(n) - stirling_rest(k) - stirling_rest(n - k)


def log_rising(n: int, count: int) -> float:
    """The sum of ln(1 + i/n) over i from 1 to `count`, for n above 0."""
    x = count / n
    spread = x * x * (1 / 2 - x / 6 + x * x / 12) if x < 1e-4 else (1 + x) * math.log1p(x) - x
    return n * spread + stirling_rest(n + count) - stirling_rest(n)


def upper_log_choose(n: int, k: int) -> float:
    """ln C(n, k), for 0 <= k <= n."""
    k = min(k, n - k)
    if k == 0:
        return 0.0
    entropy = k * math.log(n / k) + (n - k) * math.log1p(k / (n - k))
    return entropy * (1 + 1e-15) + choose_rest(n, k) + 2e-14


def power(base: int, exponent: int, plus: int = 0) -> Magnitude:
    """base^exponent + plus, for `plus` of 0 or 1."""
    log = exponent * math.log(base)
    return Magnitude.of(base**exponent + plus) if log < LOG_EXACT else Magnitude(log)


def doubled(count: Magnitude) -> Magnitude:
    return Magnitude(count.log + LN2) if count.exact is None else Magnitude.of(2 * count.exact)


def smaller(a: Magnitude, b: Magnitude) -> Magnitude:
    if a.exact is not None and b.exact is not None:
        return a if a.exact <= b.exact else b
    return a if a.log <= b.log else b


def sauer(n: int, h: int) -> Magnitude:
    """C(n, 0) + ... + C(n, h)."""
    if h >= n:
        return power(2, n)
    if h * math.log(n) > LOG_EXACT:
        log = _upper_log_sauer(n, h)
        if log > LOG_EXACT:
            return Magnitude(log)
    term = total = 1
    for i in range(h):
        term = term * (n - i) // (i + 1)
        total += term
    return Magnitude.of(total)


def _upper_log_sauer(n: int, h: int) -> float:
    near, far = sorted((h, n - h))
    later = later_terms((near,), (far,), math.log1p((far - near) / near))
    last = upper_log_choose(n, h)
    if h == near:
        return last + math.log1p(later * (1 + 1e-13))
    # Past the middle, take the far tail away from 2^n, rounding what is taken away down.
    rest = later * math.exp(last - n * LN2 * (1 + 4e-15) - 2e-13)
    return n * LN2 + math.log1p(-rest)


def cover(n: int, dimension: int) -> Magnitude:
    """Cover's count of the sign patterns that n linear functions of so many weights can have."""
    return doubled(sauer(n - 1, dimension - 1))


def falling_sum(ratios: Iterable[float]) -> float:
    """1 + r1 + r1·r2 + ..., for ratios of 1/2 at most, so that a term bounds all that follow."""
    term = total = 1.0
    for ratio in ratios:
        term *= ratio
        total += term
        if term < 1e-17:
            break
    return total


def weighted_sauer(n: int, h: int, weight: int) -> Magnitude:
    """The sum of C(n, i)·weight^i over i up to h, for h below n/2 and a weight of 2 or more."""
    total = falling_sum(i / ((n - i + 1) * weight) for i in range(h, 0, -1))
    log = (upper_log_choose(n, h) + h * math.log(weight) + math.log(total)) * (1 + 1e-14)
    if log > LOG_EXACT:
        return Magnitude(log)
    return Magnitude.of(sum(math.comb(n, i) * weight**i for i in range(h + 1)))


def massart(log_count: float, m: int) -> Real:
    """The Rademacher complexity of that many vectors with m entries, each at most 1."""
    return math.sqrt(2 * log_count / m) if log_count else 0
