"""A theorem about a mean, for a quantity that rises with that mean, such as F1 or RMSE."""

from lrnbound.numerics.reals import Real, upper_exact
from lrnbound.theory.evidence import Evidence
from lrnbound.theory.method import Method, Need, Situation
from lrnbound.theory.metrics import Rescaled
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
