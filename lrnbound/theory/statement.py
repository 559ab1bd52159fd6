"""What a row claims, and the one place that divides delta among a claim's parts."""

import math
from collections.abc import Mapping
from enum import Enum
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from lrnbound.errors import InputError, list_parameters
from lrnbound.numerics.reals import LN2, Exact, Magnitude, ln
from lrnbound.numerics.rounding import shown
from lrnbound.record import Record
from lrnbound.theory.assumptions import FIXED_FIRST
from lrnbound.theory.parameters import Input


class Form(Enum):
    ONE_SIDED = "one_sided"
    TWO_SIDED = "two_sided"
    EXCESS = "excess"  # of the empirical minimiser's risk over the best in the class
    NECESSARY = "necessary"  # a sample size below which every learner fails


class Quantity(NamedTuple):
    """What is bounded. One for which higher is better is a loss, mirrored in its range."""

    name: str
    estimate: str = "error"  # the column of its observed value
    higher_is_better: bool = False

    @property
    def limits(self) -> tuple[str, str]:
        """The column of the limit on the bad side, and that of the other side."""
        return ("lower", "upper") if self.higher_is_better else ("bound", "lower")


RISK = Quantity("true risk")
STATISTIC = Quantity("the mean")
ACCURACY = Quantity("true accuracy", "score", True)
SCORE = Quantity("true mean score", "score", True)
GAIN = Quantity("true gain", "gain", True)


class Claim(NamedTuple):
    """What a row states. `str` gives it as a sentence, in terms of the row's columns."""

    quantity: Quantity
    form: Form
    observed: bool
    delta: Exact | None  # None if it is too long to quote, or not the same in every row
    scope: str = ""  # where it holds at once, such as in every group
    is_p_value: bool = False  # delta was solved for from the sample, so it is no confidence level

    @property
    def has_bound(self) -> bool:
        """Whether the rows limit the quantity itself, and not only a gap."""
        return self.observed and self.form is not Form.EXCESS

    def __str__(self) -> str:
        if self.form is Form.NECESSARY:
            return "With fewer than m examples, every learner misses epsilon on some distribution."
        if self.is_p_value:
            return f"delta is the p-value for the claim that {self._inequality()}{self.scope}."
        short = self.delta is not None and (self.delta * 10**6) % 1 == 0
        level = f"{shown(100 * (1 - (self.delta or 0)))}%" if short else "1 − delta"
        return f"With probability at least {level}, {self._inequality()}{self.scope}."

    def _inequality(self) -> str:
        name, estimate, higher_is_better = self.quantity
        two_sided = self.form is Form.TWO_SIDED
        if self.form is Form.EXCESS and higher_is_better:
            return "the maximiser's true score ≥ the best true score − epsilon"
        if self.form is Form.EXCESS:
            return "the minimiser's risk ≤ the best risk + epsilon"
        if higher_is_better:
            return (
                f"lower ≤ {name} ≤ upper" if two_sided else f"{name} ≥ lower = {estimate} − epsilon"
            )
        if self.observed:
            return f"lower ≤ {name} ≤ bound" if two_sided else f"{name} ≤ bound = error + epsilon"
        one, other = (
            ("the statistic", "its mean")
            if self.quantity == STATISTIC
            else (name, "observed error")
        )
        return f"|{one} − {other}| ≤ epsilon" if two_sided else f"{one} ≤ {other} + epsilon"


class Chance(NamedTuple):
    """The share of delta that one use of a theorem may spend. A solver also tries it above 1."""

    log: float
    exact: Exact | None = None  # where it is known and short

    @property
    def log_inverse(self) -> float:
        """L = ln(1/delta), and 0 if delta is above 1."""
        return -self.log if self.log < 0 else 0.0

    def deviation(self, m: int) -> float:
        """sqrt(L / 2m): McDiarmid's term for m differences of 1/m."""
        return math.sqrt(self.log_inverse / (2 * m))

    def part(self, share: Exact) -> "Chance":
        return Chance(self.log + ln(share), None if self.exact is None else self.exact * share)

    def half(self) -> "Chance":
        return self.part(Fraction(1, 2))


DEFAULT_DELTA = Magnitude.of(Fraction(1, 20))


class Union(Record):
    """Predictors among which one may be chosen afterwards, and the share of delta that each has."""

    size: Magnitude | None = None
    prior: Magnitude | None = None
    bits: Exact | None = None
    of_classes: bool = False  # whole classes are chosen among, and not predictors

    def _check(self) -> None:
        if len(self.inputs()) != 1:
            raise InputError(
                f"{list_parameters(self.inputs())} cannot be given together. Keep one."
            )
        if self.log_size < 0:
            raise InputError(
                f"{list_parameters(self.inputs())} gives one predictor more than all of delta."
            )

    def inputs(self) -> dict[str, Input]:
        given: dict[str, Input | None] = {"size": self.size, "prior": self.prior, "bits": self.bits}
        return {name: value for name, value in given.items() if value is not None}

    @property
    def log_size(self) -> float:
        if self.size is not None:
            return self.size.log
        return (self.bits or 0) * LN2 if self.prior is None else -self.prior.log

    def share_of(self, chance: Chance) -> Chance:
        size = self.size.exact if self.size else 1 if self.bits == 0 else None
        exact = None if size is None or chance.exact is None else Fraction(chance.exact, size)
        return Chance(chance.log - self.log_size, exact)


class Statement(Record):
    """The form of a claim, and the chance that any part of it fails."""

    delta: Magnitude = DEFAULT_DELTA
    form: Form = Form.ONE_SIDED
    union: Union | None = None
    quantity: Quantity | None = None  # if it is not the problem's own
    settings: int | None = None  # if it is one of so many, which share delta so that one is picked

    def inputs(self) -> Mapping[str, Input]:
        return self.union.inputs() if self.union else {}

    @property
    def predictors(self) -> Union | None:
        """The union, if it is one over predictors."""
        return None if self.union and self.union.of_classes else self.union

    def premises(self, usual: tuple[str, ...]) -> tuple[str, ...]:
        """The `usual` premises, but for a class that was picked after the data."""
        if self.union is self.predictors:
            return usual
        listed = "the list of classes, their weights and delta fixed before the data"
        return tuple(listed if premise == FIXED_FIRST else premise for premise in usual)

    def assumptions(self) -> list[str]:
        weighted = self.predictors is not None and self.predictors.size is None
        found = ["every predictor has this weight or more"] if weighted and self.is_excess else []
        if self.union and self.union.of_classes:
            found.append("the class has this weight, in a list whose weights sum to 1 at most")
        if self.settings is not None and self.settings > 1:
            found.append(f"delta shared by {self.settings} settings, listed before the data")
        return found

    @cached_property
    def is_one_sided(self) -> bool:
        return self.form is Form.ONE_SIDED

    @property
    def is_excess(self) -> bool:
        return self.form is Form.EXCESS

    @cached_property
    def whole(self) -> Chance:
        """The chance that one predictor, at one setting, may spend."""
        return self._shared(Chance(self.delta.log, self.delta.exact))

    @cached_property
    def halved(self) -> Chance:
        return self._shared(Chance(self.delta.log, self.delta.exact).half())

    def _shared(self, chance: Chance) -> Chance:
        if self.settings is not None:
            chance = chance.part(Fraction(1, self.settings))
        return self.union.share_of(chance) if self.union else chance
