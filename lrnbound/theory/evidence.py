"""What was seen of one predictor's loss on m examples. Each record checks itself."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, ClassVar, Final, NamedTuple

from lrnbound.errors import InputError
from lrnbound.numerics.reals import Exact
from lrnbound.numerics.rounding import shown
from lrnbound.theory.parameters import LEAST_SCALE, MOST_SAMPLES, RULES

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Range(NamedTuple):
    low: Exact
    high: Exact

    def mirror(self, value: Exact) -> Exact:
        """Turns a score into its loss, and a loss into its score."""
        return self.low + self.high - value

    def __str__(self) -> str:
        return f"{shown(self.low)}:{shown(self.high)}"


UNIT = Range(0, 1)
ANY_NUMBER = Range(-(10**60), 10**60)  # that data may hold


class Evidence:
    """The number of examples alone. Subclasses add what was observed on them.

    A long sweep makes a million of these, so each has slots and a constructor of its own.
    """

    __slots__ = ("m", "range")
    parameter: ClassVar[str | None] = None  # the keyword that gives the observation

    def __init__(self, m: int, range: Range | None = None) -> None:
        self.m: Final = m
        self.range: Final = range  # as it was declared; without one, a loss lies from 0 to 1
        if type(m) is not int or not 1 <= m <= MOST_SAMPLES:
            raise InputError(f"`m` must {RULES['m'].text}, got {m}.")
        if range is not None and self.width < LEAST_SCALE:
            raise InputError(
                f"`range` must have its low end first, as in `range=-1:3`; got {range}."
            )

    @property
    def observed(self) -> bool:
        return self.parameter is not None

    @property
    def zero_one(self) -> bool:
        """Whether the loss is known to be 0 or 1."""
        return self.range is None

    @property
    def span(self) -> Range:
        return self.range or UNIT

    @property
    def width(self) -> Exact:
        return 1 if self.range is None else self.range.high - self.range.low

    @property
    def error(self) -> Exact | None:
        """The observed mean, in the units of the loss."""
        return None

    def with_m(self, m: int) -> "Evidence":
        return Evidence(m, self.range)

    def unseen(self) -> "Evidence":
        """The same sample and loss, with the observation taken away."""
        return Evidence(m=self.m, range=None if self.zero_one else self.span)


class Observed(Evidence):
    """Evidence in which a mean loss was seen."""

    __slots__ = ()

    @property
    def error(self) -> Exact:
        raise NotImplementedError

    @property
    def share(self) -> Exact:
        """The observed mean of the loss rescaled to [0, 1]."""
        return self.error

    @property
    def mistakes(self) -> int:
        """The least count of mistakes that covers the observed share."""
        share = self.share
        return -(-share.numerator * self.m // share.denominator)

    def with_m(self, m: int) -> "Observed":
        raise NotImplementedError

    def with_share(self, share: Exact) -> "Observed":
        return Rate(m=self.m, range=self.range, rate=share)

    def mirrored(self) -> "Observed":
        """The same sample, of the loss turned upside down within its range."""
        return self.with_share(1 - self.share)


class Mistakes(Observed):
    """A count or a share of mistakes, so that the loss is 0 or 1."""

    __slots__ = ()

    def __init__(self, m: int, range: Range | None = None) -> None:
        super().__init__(m, range)
        if range is not None and range != UNIT:
            raise InputError(
                f"`{self.parameter}` is for the 0-1 loss. With `range`, give the mean as `loss`."
            )


class Count(Mistakes):
    """A count of mistakes among m examples."""

    __slots__ = ("errors",)
    parameter = "errors"

    def __init__(self, m: int, errors: int, range: Range | None = None) -> None:
        super().__init__(m, range)
        self.errors: Final = errors
        if type(self.errors) is not int or self.errors < 0:
            raise InputError(f"`errors` must {RULES['errors'].text}, got {self.errors}.")
        if self.errors > self.m:
            raise InputError(
                f"`errors={self.errors}` exceeds the number of examples, {self.m}. "
                "For a share of mistakes use `error_rate`."
            )

    @property
    def error(self) -> Exact:
        return Fraction(self.errors, self.m) if self.errors else 0

    @property
    def mistakes(self) -> int:
        return self.errors

    def with_m(self, m: int) -> "Count":
        return Count(m, self.errors, self.range)

    def mirrored(self) -> "Count":
        return Count(m=self.m, range=self.range, errors=self.m - self.errors)


class Correct(Count):
    """Mistakes that are known by the count of the others, which stays put as m varies."""

    __slots__ = ()
    parameter = "correct"

    def __init__(self, m: int, correct: int, range: Range | None = None) -> None:
        if correct > m:
            raise InputError(f"`correct={correct}` exceeds the number of examples, {m}.")
        super().__init__(m, m - correct, range)

    def with_m(self, m: int) -> "Correct":
        return Correct(m, self.m - self.errors, self.range)


def _as_counted(rate: Exact, m: int) -> Exact:
    """The rate k/m, if `rate` is a float's long decimal within 1e-15 of it; else `rate`."""
    if rate.denominator < 10**13 or m > 10**12:
        return rate
    nearest = Fraction(round(rate * m), m)
    return nearest if abs(rate - nearest) * 10**15 <= 1 else rate


class Rate(Mistakes):
    __slots__ = ("_given", "rate")
    parameter = "error_rate"

    def __init__(self, m: int, rate: Exact, range: Range | None = None) -> None:
        super().__init__(m, range)
        self._given: Final = rate
        self.rate: Final = _as_counted(rate, m)
        if not 0 <= rate <= 1:
            raise InputError(f"`error_rate` must lie from 0 to 1, got {shown(rate)}.")

    @property
    def error(self) -> Exact:
        return self.rate

    def with_m(self, m: int) -> "Rate":
        return Rate(m, self._given, self.range)


class Mean(Observed):
    """The mean of any loss in the range."""

    __slots__ = ("mean",)
    parameter = "loss"

    def __init__(self, m: int, mean: Exact, range: Range | None = None) -> None:
        super().__init__(m, range)
        self.mean: Final = mean
        if not self.span.low <= self.mean <= self.span.high:
            raise InputError(
                f"`loss={shown(self.mean)}` lies outside the range {self.span}. "
                "Give `range=LOW:HIGH`."
            )

    @property
    def zero_one(self) -> bool:
        return False

    @property
    def error(self) -> Exact:
        return self.mean

    @property
    def share(self) -> Exact:
        return Fraction(self.mean - self.span.low, self.width)

    def with_m(self, m: int) -> "Mean":
        return Mean(m, self.mean, self.range)

    def with_share(self, share: Exact) -> "Mean":
        return Mean(m=self.m, range=self.range, mean=self.span.low + share * self.width)


class Tally(Mean):
    """The losses themselves: each distinct one, less their mean, and how often it occurs."""

    __slots__ = ("counts", "deviations", "slack")

    def __init__(
        self,
        mean: Exact,
        deviations: "Sequence[Exact] | NDArray[np.float64]",
        counts: "Sequence[int] | NDArray[np.intp]",
        range: Range | None = None,
        slack: float = 0.0,
    ) -> None:
        """Takes deviations that are exact or, if there are many, floats within `slack`."""
        super().__init__(
            int(sum(counts) if isinstance(counts, Sequence) else counts.sum()), mean, range
        )
        self.deviations: Final = deviations
        self.counts: Final = counts
        self.slack: Final = slack

    @property
    def at_the_ends(self) -> bool:
        """Whether every loss is the least or the greatest that it could be."""
        if not isinstance(self.deviations, Sequence):
            return False
        pairs = zip(self.deviations, self.counts, strict=True)
        return all(self.mean + deviation in self.span for deviation, count in pairs if count)

    def with_m(self, m: int) -> "Tally":
        raise InputError("the values of a sample belong to its own size, so `m` cannot vary.")

    def mirrored(self) -> "Tally":
        own = self.deviations
        deviations = [-x for x in own] if isinstance(own, Sequence) else -own
        return Tally(self.span.mirror(self.mean), deviations, self.counts, self.range, self.slack)


class UStatistic(Mean):
    """The average, over all ways to choose them, of a mean of m independent values.

    1 − AUC is one, for m pairs. So is 1 − balanced accuracy, for as many examples of each class.
    """

    __slots__ = ()


class Sorted(Observed):
    """The losses in order, for a statement about their `quantile`. They need no range."""

    __slots__ = ("is_mirrored", "quantile", "values")
    parameter = "loss"

    def __init__(
        self,
        values: "NDArray[np.float64]",
        quantile: Exact,
        range: Range | None,
        is_mirrored: bool = False,
    ) -> None:
        super().__init__(len(values), range)
        self.values: Final = values
        self.quantile: Final = quantile
        self.is_mirrored: Final = is_mirrored

    @property
    def zero_one(self) -> bool:
        return False

    @property
    def span(self) -> Range:
        return self.range or ANY_NUMBER

    @property
    def width(self) -> Exact:
        return self.span.high - self.span.low

    @property
    def error(self) -> Exact:
        return self.ranked(math.ceil(self.quantile * self.m))

    def ranked(self, i: int) -> Exact:
        """The i-th least of the values, as a loss."""
        value = Fraction(repr(float(self.values[i - 1])))
        return self.span.mirror(value) if self.is_mirrored else value

    def mirrored(self) -> "Sorted":
        return Sorted(self.values, self.quantile, self.range, not self.is_mirrored)


class Paired(Tally):
    """A candidate's loss less a baseline's, on the same examples."""

    __slots__ = ("better", "worse")

    def __init__(self, tally: Tally, better: int, worse: int) -> None:
        super().__init__(tally.mean, tally.deviations, tally.counts, tally.range, tally.slack)
        self.better: Final = better
        self.worse: Final = worse


class PairedCounts(Paired):
    """Right-or-wrong results in pairs: how often only the candidate is right, or only wrong."""

    __slots__ = ()

    def __init__(self, m: int, better: int, worse: int) -> None:
        if min(better, worse) < 0 or better + worse > m:
            raise InputError(
                f"`better={better}` and `worse={worse}` exceed the number of examples, {m}."
            )
        mean = Fraction(worse - better, m)
        counts = [better, m - better - worse, worse]
        super().__init__(
            Tally(mean, [-1 - mean, -mean, 1 - mean], counts, Range(-1, 1)), better, worse
        )

    def with_m(self, m: int) -> "PairedCounts":
        return PairedCounts(m, self.better, self.worse)


class PairedRates(PairedCounts):
    """The shares of examples that only the candidate gets right, or only gets wrong.

    As counts, they are rounded against the candidate.
    """

    __slots__ = ("better_rate", "worse_rate")

    def __init__(self, m: int, better_rate: Exact, worse_rate: Exact) -> None:
        if better_rate + worse_rate > 1:
            raise InputError("`better_rate` and `worse_rate` add up to more than 1.")
        better, worse = m * _as_counted(better_rate, m), m * _as_counted(worse_rate, m)
        super().__init__(m, math.floor(better), math.ceil(worse))
        self.better_rate: Final = better_rate
        self.worse_rate: Final = worse_rate

    def with_m(self, m: int) -> "PairedRates":
        return PairedRates(m, self.better_rate, self.worse_rate)


def observation(seen: Evidence) -> Observed:
    """The evidence, for a theorem that reads an observed error. It is refused without one."""
    if not isinstance(seen, Observed):
        raise InputError("this bound needs an observed error, which is never taken to be zero.")
    return seen
