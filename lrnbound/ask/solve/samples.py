"""The least m from which on a target is met, even by a bound that is a sawtooth in m."""

import itertools
import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Generic

from lrnbound.ask.solve.target import Target
from lrnbound.errors import known
from lrnbound.numerics.search import argmin, boundary, gallop
from lrnbound.theory.evidence import Count, Evidence, Observed
from lrnbound.theory.method import Method, Situation
from lrnbound.theory.parameters import MOST_SAMPLES
from lrnbound.theory.problem import P
from lrnbound.theory.statement import Form

_SLACK = 1.004  # a sawtooth's answer may lie this far past the last miss
_QUICK_STEPS, _PROBES, _MOST_STEPS = 40, 150, 800
_STEPS_AHEAD = 3


def least_samples(method: Method[P], situation: Situation[P], target: Target) -> int | None:
    """The least m from which on the target is met."""
    seen, curve = situation.seen, _Curve(method, situation, target)
    floor = max(situation.problem.least_m, seen.errors if isinstance(seen, Count) else 1)
    m = curve.least_from(floor)
    if m is None or method.aids.steps is None:
        return m
    # A step can lift the bound back above the target, but by less than it falls up to the next.
    start: int | None = m
    cleared = 0
    while cleared < _STEPS_AHEAD and m and start and (start := curve.next_step(max(start, m))):
        later = start if curve.envelope(start) <= 0 else curve.least_from(start)
        m, cleared = (m, cleared + 1) if later == start else (later, 0)
    return m


def last_crossing(
    excess: Callable[[int], float], floor: int, top: int, may_peak: bool
) -> int | None:
    """The least m from which on `excess` is not above 0, or None if it is so at `top`.

    It comes down from `top`, so that an m that meets the target by being tiny is not the answer.
    """
    good = (top, excess(top))
    if good[1] > 0:
        return None
    closest = good
    while good[0] > floor:
        # No bound falls faster than 1/m, so the room that is left says how far to jump.
        m = max(floor, int(good[0] * math.exp(max(-12, min(good[1], -1)))))
        here = (m, excess(m))
        if here[1] > 0:
            return boundary(excess, good, here, 1e-14)
        good, closest = here, max(closest, here, key=lambda point: point[1])
    if may_peak:
        # With few examples a gap is small because no risk exceeds 1. Its peak, on either side,
        # may still miss.
        def near(x: float) -> int:
            return min(top, max(floor, round(closest[0] * 8**x)))

        m = near(argmin(lambda x: -excess(near(x)), -1, 1, width=5e-4, scan=64))
        if excess(m) > 0:
            return boundary(excess, (top, -math.inf), (m, excess(m)), 1e-14)
    return floor


class _Curve(Generic[P]):
    """One method's shortfall, as m varies."""

    def __init__(self, method: Method[P], situation: Situation[P], target: Target) -> None:
        self._method, self._situation, self._target = method, situation, target
        self._two_sided = situation.statement.form is Form.TWO_SIDED
        seen = situation.seen
        # A share that the method rounds up to a count of mistakes, which makes a tooth of each.
        self.rounded_up: Observed | None = None
        if method.aids.counts and isinstance(seen, Observed) and not isinstance(seen, Count):
            self.rounded_up = seen if 0 < seen.share < 1 else None

    def least_from(self, floor: int) -> int | None:
        """The least m, from `floor` up, past every tooth that is no step of the method's."""
        method = self._method
        crossing = last_crossing(
            self.excess, floor, MOST_SAMPLES, may_peak=method.shape.reads_error
        )
        if crossing is None or not (self.rounded_up or method.aids.roughness):
            return crossing
        clear = last_crossing(self.envelope, crossing, MOST_SAMPLES, may_peak=True)
        return self.down_the_teeth(clear or MOST_SAMPLES, crossing)

    def next_step(self, m: int) -> int | None:
        """The first size above m at which the method's `steps` change."""
        steps, problem = known(self._method.aids.steps, "method"), self._situation.problem
        level = steps(problem, m)
        last = gallop(lambda n: steps(problem, n) - level - 0.5, m, m // 256 + 1, m, MOST_SAMPLES)
        return last + 1 if last and last < MOST_SAMPLES else None

    def excess(self, m: int) -> float:
        return self._shortfall(self._situation.seen.with_m(m), self._target)

    def _shortfall(self, seen: Evidence, target: Target, extra: float = 0.0) -> float:
        return target.shortfall(self._method, self._situation._replace(seen=seen), extra)

    def envelope(self, m: int) -> float:
        """The shortfall of a steadily falling curve that clears every tooth."""
        method, target, (problem, seen, statement) = self._method, self._target, self._situation
        height = 0.0
        if method.aids.roughness:
            height = method.aids.roughness(problem, seen.with_m(m), method.chance(statement))
        if self.rounded_up is None:
            return self._shortfall(seen.with_m(m), target, height)
        # A tooth is the gap at a count near this one, plus the most that the ceiling can add.
        here = self.rounded_up.with_m(m)
        height += float(here.width) * (1 - 1 / here.share.denominator) / m
        worst = -math.inf
        for count in range(
            max(0, here.mistakes - 1 - self._two_sided), min(m, here.mistakes + 1) + 1
        ):
            near = here.with_share(Fraction(count, m))
            shift = 0 if target.on_gap else near.error - here.error  # so that the same gap is met
            worst = max(
                worst, self._shortfall(near, target._replace(value=target.value + shift), height)
            )
        return worst

    def down_the_teeth(self, m: int, floor: int) -> int:
        """The m above the first miss on the way down from an `m` that is past all teeth.

        Every m that it passes was cleared.

        Where teeth are many, it stops once a miss is known to lie within the slack.
        """
        here, seen = (m, self.excess(m)), self.rounded_up
        for steps in range(_MOST_STEPS):
            m = here[0]
            if steps == _QUICK_STEPS and seen:
                peaks = itertools.islice(self._tooth_ends(seen, math.ceil(m / _SLACK)), _PROBES)
                floor = max(floor, next((x + 1 for x in peaks if x < m and self.excess(x) > 0), 0))
            if m <= floor or (steps >= _QUICK_STEPS and m <= floor * _SLACK):
                break
            # While the count stays the same the gap is largest at an end, unless it is rough.
            stride = m - max(floor, _tooth_start(seen, seen.with_m(m).mistakes) if seen else 0)
            if self._method.aids.roughness:
                stride = min(stride, int(m * self._room(m, here[1])))
            below = m - max(1, stride)
            there = (below, self.excess(below))
            if there[1] > 0:
                return boundary(self.excess, here, there)
            here = there
        return here[0]

    def _tooth_ends(self, seen: Observed, m: int) -> Iterator[int]:
        """From `m` on, each m at which a tooth may peak."""
        for count in itertools.count(seen.with_m(m).mistakes + 1):
            start = _tooth_start(seen, count)
            yield from (start - 1, start) if self._two_sided else (start,)

    def _room(self, m: int, excess: float) -> float:
        """The share by which m can fall before a bound that grows like 1/m uses up its room."""
        seen = self._situation.seen.with_m(m)
        gap = self._target.allowed_gap(seen)
        if gap <= 0:
            return 0.0
        return min(1e-3, -math.expm1(excess) * float(gap / (gap + (seen.error or 0))))


def _tooth_start(seen: Observed, count: int) -> int:
    """The least m at which the observed share rounds up to `count` mistakes."""
    return (count - 1) // seen.share + 1
