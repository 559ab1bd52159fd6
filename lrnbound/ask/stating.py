"""From a method's outcome to its row: its limits are rounded, judged, clipped and worded."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Generic

from lrnbound.ask.outcomes import Outcome
from lrnbound.ask.questions import Setting
from lrnbound.ask.rows import Answer, Basis
from lrnbound.numerics.reals import Exact, Real, divide, upper, upper_exact
from lrnbound.theory.assumptions import Assumption, write_assumes
from lrnbound.theory.evidence import Correct, Count, Evidence, Paired, PairedRates
from lrnbound.theory.method import Distances, Method, Situation
from lrnbound.theory.problem import P
from lrnbound.theory.statement import Claim, Form

if TYPE_CHECKING:
    from lrnbound.ask.solve.unknowns import Goal

Cells = dict[str, Any]
Limits = tuple[Real | None, Real | None]  # of the loss, from above and from below


class RowWriter(Generic[P]):
    """Writes one method's rows for one question. It holds what all of those rows share."""

    def __init__(
        self,
        method: Method[P],
        asked: Situation[P],
        goal: "Goal[P] | None",
        claim: Claim,
        basis: Basis,
        inputs: Mapping[str, Any],
    ) -> None:
        self._method, self._goal, self._quantity = method, goal, claim.quantity
        self._basis = basis._replace(own=method.assumes, featured=method.standing.featured)
        self._shared = {
            **inputs,
            "method": method.name,
            "best": True,
            "assumes": write_assumes(self._basis.assumptions()),
            "claim": claim.form.value.replace("_", "-"),
            "formula": method.text.formula,
        }
        self._span = low, high = asked.seen.span
        self._top = high - (high - low) * 1e-12  # a bound from here on is vacuous
        self._has_bound, self._two_sided = claim.has_bound, claim.form is Form.TWO_SIDED
        self._may_use_floats = low >= 0 and not claim.quantity.higher_is_better

    def row(self, outcome: Outcome[P], setting: Setting, is_long: bool = False) -> Answer:
        """The outcome's row. One of a run that `is_long` may be an ulp looser, for speed."""
        situation, distances = outcome.situation, outcome.distances
        cells = {**self._shared, "m": situation.seen.m, "epsilon": outcome.epsilon}
        details: tuple[Assumption, ...] = ()
        if distances is None:
            cells |= self._given(situation.seen)
        else:
            self._state(cells, situation, distances, is_long)
            if details := self._details(situation, distances):
                cells["assumes"] = write_assumes(self._basis.assumptions(details))
        if goal := self._goal:
            cells |= {goal.unknown: outcome.solved, "solved": goal.unknown}
            cells |= {"target": goal.target.typed, "verdict": ""}
            return Answer(cells, setting, self._basis, details, remark=outcome.remark)
        remark = self._why_nothing(situation) if cells["epsilon"] is None else ""
        return Answer(cells, setting, self._basis, details, remark=remark)

    def _state(
        self, cells: Cells, situation: Situation[P], distances: Distances, is_long: bool
    ) -> None:
        """Fills in the cells that say what was seen, and what that proves."""
        seen = situation.seen
        error = seen.error
        bound, lower = self._rounded(error, distances, is_long)
        vacuous = (
            None if cells["epsilon"] is None else self._is_vacuous(situation, bound, distances)
        )
        if self._method.shape.in_range and (vacuous or self._two_sided):
            bound, lower = self._clipped(bound, lower)
        cells["vacuous"] = vacuous
        self._name_limits(cells, error, bound, lower)
        cells |= _counts(seen)
        if isinstance(seen, Paired):
            cells["verdict"] = _verdict(bound, lower)

    def _rounded(self, error: Exact | None, distances: Distances, is_long: bool) -> Limits:
        """The error plus and minus its distances, each rounded outwards. None is no limit."""
        if error is None or not self._has_bound:
            return None, None
        above, below = distances
        bound: Real | None
        if self._method.lacks and above == math.inf:
            bound = None
        elif is_long and self._may_use_floats and type(above) is float and above > 0:
            # Quicker, and nothing can cancel. But a float's padding can raise the last digit.
            bound = error.numerator / error.denominator + above
        else:
            bound = error + upper_exact(above)
        if not self._two_sided or (self._method.lacks and below == math.inf):
            return bound, None
        return bound, error - upper_exact(below)

    def _is_vacuous(
        self, situation: Situation[P], bound: Real | None, distances: Distances
    ) -> bool:
        """Whether the row says no more than the range of the loss does."""
        problem, seen, statement = situation
        if statement.delta.log >= -1e-13:
            return True
        if bound is not None:
            return bound >= self._top
        return max(distances) >= problem.widest_gap(seen) * (1 - 1e-12)

    def _clipped(self, bound: Real | None, lower: Real | None) -> Limits:
        """The limits, brought back into the range of the loss."""
        low, high = self._span
        return (
            high if bound is not None and upper(bound) > high else bound,
            low if lower is not None and lower < low else lower,
        )

    def _name_limits(
        self, cells: Cells, error: Exact | None, bound: Real | None, lower: Real | None
    ) -> None:
        """Puts a loss and its limits in their columns, mirrored if the quantity is a score."""
        if not self._quantity.higher_is_better:
            cells["error"], cells["bound"], cells["lower"] = error, bound, lower
            return
        names = (self._quantity.estimate, *self._quantity.limits)
        losses: tuple[Any, ...] = (error, bound, lower)
        for name, loss in zip(names, losses, strict=True):
            cells[name] = None if loss is None else self._span.mirror(loss)

    def _details(self, situation: Situation[P], distances: Distances) -> tuple[Assumption, ...]:
        """What the method assumes for this sample alone."""
        method = self._method
        if method.details is None:
            return ()
        (problem, seen, statement), gap = situation, max(distances)
        if statement.is_excess and not method.shape.own_excess:
            gap = divide(gap, 2)
        return tuple(method.details(problem, seen, method.chance(statement), gap))

    def _why_nothing(self, situation: Situation[P]) -> str:
        """The method's reason why this sample proves nothing."""
        assert self._method.lacks is not None
        return self._method.lacks(situation, self._method.chance(situation.statement))

    def _given(self, seen: Evidence) -> Cells:
        """What was observed, for a row with no answer, less all that rests on the unknown."""
        unknown = self._goal.unknown if self._goal else None
        cells: Cells = {} if isinstance(seen, PairedRates) else {**_counts(seen)}
        moves_with_m = unknown == "m" and isinstance(seen, Count) and seen.errors > 0
        if unknown not in ("errors", "correct") and not moves_with_m:
            self._name_limits(cells, seen.error, None, None)
        return cells


def _counts(seen: Evidence) -> dict[str, int]:
    if isinstance(seen, Count):
        return {"count": seen.m - seen.errors if type(seen) is Correct else seen.errors}
    return {"better": seen.better, "worse": seen.worse} if isinstance(seen, Paired) else {}


def _verdict(bound: Real | None, lower: Real | None) -> str:
    """What the limits on the candidate's loss less the baseline's say of the candidate."""
    if bound is not None and bound < 0:
        return "better"
    return "worse" if lower is not None and lower > 0 else "undecided"
