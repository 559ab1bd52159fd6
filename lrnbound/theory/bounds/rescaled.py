"""A theorem about a mean, carried to what rises with means, such as F1, macro-F1 or RMSE."""

from fractions import Fraction

from lrnbound.numerics.reals import Real, upper_exact, upper_float
from lrnbound.theory.evidence import Evidence
from lrnbound.theory.method import Method, Need, Situation
from lrnbound.theory.metrics import Averaged, Rescaled
from lrnbound.theory.problem import P
from lrnbound.theory.statement import Chance


def rescaled(method: Method[P]) -> Method[P]:
    """The method, applied to the inner loss of `Rescaled` evidence."""

    def gap(problem: P, seen: Evidence, chance: Chance) -> Real:
        assert isinstance(seen, Rescaled)
        low, high = seen.inner.span
        mean = seen.inner.error + upper_exact(method.gap(problem, seen.inner, chance))
        return seen.encloses(min(max(mean, low), high)).high - seen.error

    def inside(need: Need[Situation[P]]) -> Need[Situation[P]]:
        def met(situation: Situation[P]) -> bool:
            assert isinstance(situation.seen, Rescaled)
            return need.met(situation._replace(seen=situation.seen.inner))

        return need._replace(met=met)

    needs = tuple(map(inside, method.needs))
    shape = method.shape._replace(reads_error=True, in_range=True)
    return method.replace(gap=gap, needs=needs, shape=shape, aids=method.aids._replace(batch=None))


def averaged(method: Method[P]) -> Method[P]:
    """The mean of the method's limits on the parts of `Averaged` evidence, which share delta."""
    each = rescaled(method)

    def gap(problem: P, seen: Evidence, chance: Chance) -> Real:
        assert isinstance(seen, Averaged)
        share = chance.part(Fraction(1, seen.count))
        # As floats, thousands of limits do not multiply their denominators.
        limits = (
            n * Fraction(upper_float(part.error + upper_exact(each.gap(problem, part, share))))
            for part, n in seen.parts
        )
        return Fraction(sum(limits), seen.count) - seen.error

    def for_all(need: Need[Situation[P]]) -> Need[Situation[P]]:
        def met(situation: Situation[P]) -> bool:
            assert isinstance(situation.seen, Averaged)
            return all(need.met(situation._replace(seen=part)) for part, _ in situation.seen.parts)

        return need._replace(met=met)

    return each.replace(gap=gap, needs=tuple(map(for_all, each.needs)))
