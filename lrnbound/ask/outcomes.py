"""What each method gives for one sample, and which of those outcomes is the best."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Generic, NamedTuple

from lrnbound.numerics.reals import Magnitude, Real, upper
from lrnbound.numerics.rounding import UP
from lrnbound.theory.evidence import Evidence
from lrnbound.theory.method import Distances, Method, Need, Situation, best_of
from lrnbound.theory.problem import P

if TYPE_CHECKING:
    from lrnbound.ask.solve.unknowns import Goal

Cost = tuple[Real, ...]  # among rivals, less proves more


class Outcome(NamedTuple, Generic[P]):
    """What one method proves, before any of it is rounded or put into words."""

    method: Method[P]
    situation: Situation[P]  # with the unknown filled in, if it was found
    distances: Distances | None  # None if no value of the unknown meets the target
    solved: Real | Magnitude | None = None  # the value of the unknown
    remark: str = ""  # on how solving went

    def cost(self, goal: "Goal[P] | None") -> Cost | None:
        """The solved value, turned so that less is better, and then the gap. None if it failed."""
        if self.distances is None or (self.method.lacks and max(self.distances) == math.inf):
            return None
        (_, seen, statement), epsilon = self.situation, max(self.distances)
        if self.method.shape.in_range and not statement.is_excess and upper(epsilon) > seen.width:
            epsilon = seen.width
        if goal is None or self.solved is None:
            return (epsilon,)
        value = self.solved.log if isinstance(self.solved, Magnitude) else self.solved
        return value if goal.direction == UP else -value, epsilon


def best_outcome(outcomes: Sequence[Outcome[P]], goal: "Goal[P] | None", seen: Evidence) -> int:
    """The index of the outcome to rely on."""
    methods, situations = [o.method for o in outcomes], [o.situation for o in outcomes]
    return best_of(methods, [outcome.cost(goal) for outcome in outcomes], situations, seen)


def still_best(
    outcome: Outcome[P], rivals: Sequence[Method[P]], goal: "Goal[P]", asked: Situation[P]
) -> Outcome[P]:
    """The best solved outcome, cut back to where no rival outranks its method.

    So a user who gives the solved value back gets the same method, and meets the target.
    """
    method = outcome.method

    def leads(situation: Situation[P]) -> bool:
        others = (other for other in rivals if not other.unmet(situation))
        return all(method.rank_in(situation) <= other.rank_in(situation) for other in others)

    if outcome.distances is None or leads(outcome.situation):
        return outcome
    limited = method.replace(needs=(*method.needs, Need("to be the best", leads, varies=True)))
    return goal.solve(limited, asked)._replace(method=method)
