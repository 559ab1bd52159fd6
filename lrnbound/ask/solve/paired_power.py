"""The chance that a comparison meets its target, if the rates that were given are the true ones."""

import math
from fractions import Fraction
from itertools import accumulate
from typing import Generic, NamedTuple

from lrnbound.ask.solve.target import Target
from lrnbound.errors import known
from lrnbound.numerics.inverses import straightened
from lrnbound.numerics.reals import Exact, ln
from lrnbound.numerics.search import gallop
from lrnbound.numerics.tails import lower_at_most, lower_exactly
from lrnbound.theory.evidence import PairedCounts, PairedRates
from lrnbound.theory.method import Method, Situation
from lrnbound.theory.parameters import MOST_SAMPLES
from lrnbound.theory.problem import P

_MOST_SUMMED = 1500  # counts of `worse` that an exact power may run over
_MOST_BLOCKS = 100  # of those counts, in the envelope
_MOST_SCANNED = 400  # counts of `worse` up to which sizes are scanned
_BUDGET = 12_000  # terms for one scan


class _Edge(NamedTuple):
    """The last count of `worse` in a block."""

    worse: int
    least: int  # of `better`, to pass
    below: float  # the chance of this count or fewer
    passes: float  # the chance of passing, at this count


class TwoRates(Generic[P]):
    """The power of a comparison with true rates of `better` and `worse`.

    For each count of `worse`, the counts of `better` that pass are those from some least on.
    """

    def __init__(
        self, method: Method[P], situation: Situation[P], target: Target, seen: PairedRates
    ) -> None:
        self._log_tail, self._target = known(method.aids.log_tail, "method"), target
        self._log_delta = method.chance(situation.statement).log
        self._better, self._worse = seen.better_rate, seen.worse_rate
        self._least: dict[tuple[int, int], int | None] = {}
        self._terms = 0

    def power(self, m: int) -> float:
        return self._envelope(m) if len(self._likely(m)) > _MOST_SUMMED else self._sum(m, m)

    def least_samples(self, power: Exact) -> int | None:
        """The least m from which on the power is reached.

        It comes down from where the envelope has the power, to the first size that lacks it.
        """
        room = float(self._target.value + self._better - self._worse)
        if room <= 0:
            return None
        spread = float(self._better + self._worse - (self._better - self._worse) ** 2)
        level = math.sqrt(-self._log_delta) + math.sqrt(-ln(Fraction(1 - power)))
        guess = int(min(level**2 * spread / room**2 - self._log_delta / room, MOST_SAMPLES)) + 1
        goal = float(power)
        m = gallop(lambda n: goal - self._envelope(n), guess, guess // 4 + 1, MOST_SAMPLES, 1, 2e-3)
        if m is None or len(self._likely(m)) > _MOST_SCANNED:
            return m
        stride, self._terms = m // 200 + 1, 0
        while m > 1 and self._terms < _BUDGET:
            if self._least_power(max(1, m - stride), m - 1) >= goal:
                m = max(1, m - stride)
            elif stride == 1:
                break
            else:
                stride //= 2
        return m

    def _least_power(self, low: int, high: int) -> float:
        """A lower bound on the power over a short run of sizes.

        Ties help against a target below 0, and else they hinder.
        """
        hardest = low if self._target.value >= 0 else high
        return min(self._sum(m, hardest) for m in {low, high})

    def _likely(self, m: int) -> range:
        """The counts of `worse`, but for less than 1e-11 of their chance."""
        mean = float(m * self._worse)
        reach = 7 * math.sqrt(mean * float(1 - self._worse)) + (12 if 0 < self._worse < 1 else 0)
        return range(max(0, math.floor(mean - reach)), min(m, math.ceil(mean + reach)) + 1)

    def _sum(self, m: int, judged_at: int) -> float:
        """The chance among m examples of counts that would pass among `judged_at`."""
        likely = self._likely(m)
        total, last, rise = 0.0, int(m * self._better), 0
        for worse in likely:
            least = self._least_better(judged_at, worse, last + rise)
            self._terms += 1
            if least is None:
                break
            last, rise = least, least - last if worse > likely.start else 1
            total += lower_exactly(worse, m, self._worse) * self._enough(m, worse, least)
        return min(total, 1.0)

    def _envelope(self, m: int) -> float:
        """A lower bound on the power that lies under the teeth of its sawtooth.

        The chance of passing falls as `worse` rises, so each block of counts is valued at its last.
        The block that loses most by that is halved, again and again.
        """

        def edge(worse: int, guess: int) -> _Edge:
            least = self._least_better(m, worse, guess)
            if least == 0:  # with no `better` needed, the example to spare is one more `worse`
                least = self._least_better(m, worse + 1, 0)
            passes = 0.0 if least is None else self._enough(m, worse, least + bool(least))
            below = float(lower_at_most(worse, m, self._worse))
            return _Edge(worse, guess if least is None else least, below, passes)

        def loss(low: _Edge, high: _Edge) -> float:
            is_wide = high.worse - low.worse > 1
            return (high.below - low.below) * (low.passes - high.passes) * is_wide

        likely, usual = self._likely(m), int(m * self._better)
        edges = [edge(likely[0], usual), edge(likely[-1], usual)]
        while len(edges) < _MOST_BLOCKS:
            losses = list(map(loss, edges, edges[1:]))
            if max(losses) <= 1e-12:
                break
            i = losses.index(max(losses))
            low, high = edges[i : i + 2]
            edges.insert(i + 1, edge((low.worse + high.worse) // 2, (low.least + high.least) // 2))
        # Summed by parts, so that each term needs only a lower bound on `below`.
        heights = [*accumulate((each.passes for each in edges), min), 0.0]
        return sum(each.below * (heights[i] - heights[i + 1]) for i, each in enumerate(edges))

    def _enough(self, m: int, worse: int, needed: int) -> float:
        """The chance of `needed` or more `better`, given the count of `worse`."""
        others = Fraction(1 - self._better - self._worse, 1 - self._worse or 1)
        return float(lower_at_most(m - worse - needed, m - worse, others))

    def _least_better(self, m: int, worse: int, guess: int) -> int | None:
        key = (m if self._target.value else 0, worse)  # at 0, ties do not count

        def excess(better: int) -> float:
            seen = PairedCounts(m, better, worse)
            log_tail = self._log_tail(seen, self._target.allowed_gap(seen), self._log_delta)
            return straightened(log_tail, self._log_delta)

        if worse > m:
            return None
        if self._least.get(key) is None:
            self._least[key] = gallop(excess, guess, 1 + guess // 10**6, m - worse, 0)
        return self._least[key]
