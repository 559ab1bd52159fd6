"""Whether, and by how much, a method misses a target."""

import math
from fractions import Fraction
from typing import NamedTuple

from lrnbound.errors import InputError
from lrnbound.numerics.reals import Exact, Real, ln, upper
from lrnbound.theory.evidence import Evidence, Range, observation
from lrnbound.theory.method import Method, Situation
from lrnbound.theory.problem import P


class Target(NamedTuple):
    name: str  # the parameter that sets it
    value: Exact  # on a score, that of the mirrored loss
    on_gap: bool  # if not, it is on the bound
    mirror: Range | None = None  # the range, if it is on a score

    @staticmethod
    def on_score(name: str, least: Exact, span: Range) -> "Target":
        return Target(name, span.mirror(least), False, span)

    @property
    def typed(self) -> Exact:
        return self.value if self.mirror is None else self.mirror.mirror(self.value)

    @property
    def column(self) -> str:
        """The column that it limits: from above, but for a score's."""
        return "epsilon" if self.on_gap else "bound" if self.mirror is None else "lower"

    def allowed_gap(self, seen: Evidence) -> Exact:
        return self.value if self.on_gap else self.value - observation(seen).error

    def shortfall(self, method: Method[P], situation: Situation[P], extra: float = 0.0) -> float:
        """About the log of the factor by which the method misses the target.

        It is not above 0 if the target is met, as printed, with `extra` to spare.
        """
        if method.unmet(situation):
            return math.inf
        try:
            reached = method.reach(situation, both_sides=self.on_gap)
        except InputError:  # a complexity too large to hold is too large to meet a target
            return math.inf
        return _log_ratio(upper(upper(reached)), self.allowed_gap(situation.seen) - Fraction(extra))


def _log_ratio(reached: Real, allowed: Exact) -> float:
    met = reached <= allowed
    if reached <= 0 or allowed <= 0 or reached == math.inf:
        return -math.inf if met else math.inf
    log = ln(Fraction(reached) / allowed)
    return log if met else max(log, 1e-300)
