"""The evidence for a metric that is a mean over the classes, for each model and group."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from lrnbound.data.arrays import Floats, Indices
from lrnbound.data.measure.two_classes import Group
from lrnbound.errors import InputError, quoted
from lrnbound.theory.evidence import UNIT, Count, Observed, UStatistic
from lrnbound.theory.metrics import Averaged, f1_loss


def by_group(
    metric: str, classes: Indices, said: Floats, groups: Sequence[Group]
) -> Iterator[Observed]:
    """One model's evidence in each group. `classes` are the true ones, and `said` its own."""
    present = np.unique(classes)
    if len(present) < 2:
        raise InputError(
            f"the truth has one class, so `metric={metric}` has nothing to average. Use accuracy."
        )

    def tally(codes: Indices) -> list[int]:
        """How many of the codes are of each class that is present."""
        counts = np.bincount(codes[codes >= 0], minlength=present[-1] + 1)
        return list(counts[present].tolist())

    for group, rows in groups:
        actual, guessed = classes[rows], said[rows].astype(np.intp)
        sizes, hits = tally(actual), tally(actual[actual == guessed])
        if not all(sizes):
            raise InputError(
                f"the group {quoted(group or '')} lacks {sizes.count(0)} of the {len(sizes)} "
                f"classes, so nothing is proved of `metric={metric}` there. Use larger groups, or "
                "leave that one out."
            )
        if metric == "balanced-accuracy":
            recall = sum(map(Fraction, hits, sizes), Fraction()) / len(sizes)
            yield UStatistic(len(sizes) * min(sizes), 1 - recall, UNIT)
        else:
            # Each class's F1 is about the rows where it is the truth or the prediction.
            each = zip(sizes, tally(guessed), hits, strict=True)
            kinds = Counter((size + calls - right, right) for size, calls, right in each)
            parts = [(f1_loss(Count(m, m - right)), n) for (m, right), n in kinds.items()]
            yield Averaged(len(actual), parts)
