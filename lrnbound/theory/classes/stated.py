"""Classes of which only a capacity is known, and the class that a matrix of losses spells out."""

from lrnbound.numerics.counts import massart
from lrnbound.numerics.reals import Exact, Real
from lrnbound.theory.classes.base import About, HypothesisClass
from lrnbound.theory.parameters import Input, Number, magnitude


class Entropy(HypothesisClass):
    entropy_2m: Number | None = None

    name, title, implied = "entropy-2m", "a class of known annealed entropy", True
    most_labels = 2


class Complexity(HypothesisClass):
    complexity: Number | None = None
    empirical: bool = False

    name, title, implied = "complexity", "a loss class of known Rademacher complexity", True

    def rademacher(self, m: int) -> Real:
        return self.amount("complexity")


class LogCovering(HypothesisClass):
    log_covering: Number | None = None

    name, title, implied = "log-covering", "a loss class of known covering number", True


class LossVectors(HypothesisClass):
    size: Number | None = None
    largest: Exact = 1  # of the losses' absolute values

    name, title = "finite", "the loss vectors in the file"

    def given(self) -> dict[str, Input]:
        return {} if self.size is None else {"size": magnitude("size", self.size)}

    def textbook_rademacher(self, m: int) -> Real:
        return self.largest * massart(self.magnitude("size").log, m)


ENTROPY = About(
    "H = --entropy-2m is the log of the mean number of patterns on 2m points.",
    "growth --entropy-2m 50 -m 10000",
    required=("entropy_2m",),
)
COMPLEXITY = About(
    "G is --complexity: E sup ⟨σ, a⟩/m over the loss vectors a, with no absolute value and "
    "no factor 2. Add --empirical if it was measured on the sample.",
    "rademacher --complexity 0.03 -m 10000",
    required=("complexity",),
    optional=("empirical",),
)
LOG_COVERING = About(
    "ln N is --log-covering, for the loss scaled to [0, 1] and on every sample. It must hold "
    "at the radius that the answer names.",
    "covering --log-covering 100 -m 1e6",
    required=("log_covering",),
)
LOSS_VECTORS = About(
    "With --data, each column holds one function's losses; --predictions says that they are "
    "two-valued predictions instead. Rad ≤ the largest centred column norm times √(2·ln N)/m. "
    "A greedy cover bounds N(ε) from above, and columns more than 2ε apart from below.",
    "covering finite --data losses.csv --scale 0.2 --capacity",
    required=("size",),
)
