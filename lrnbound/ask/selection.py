"""Picks the setting that proves most, among settings that have shared delta."""

import math
from collections.abc import Sequence

from lrnbound.ask.rows import Answer, settings_of
from lrnbound.errors import InputError
from lrnbound.numerics.reals import Real

ONE_DELTA = "`select` divides one `delta` among the settings, so it cannot vary. Give one value."


def select(rows: Sequence[Answer], settings: int) -> list[Answer]:
    """The rows, with one setting marked as selected. Of settings that tie, the first wins."""
    best = [row for row in rows if row.best]
    if len({row.cells["delta"] for row in best}) > 1:
        raise InputError(ONE_DELTA)
    if len({row.basis.claim and row.basis.claim.has_bound for row in best}) > 1:
        raise InputError(
            "`select` cannot compare a bound with an excess risk. Give `excess` to every row of "
            "`cases` or to none."
        )
    # Each model and group goes through all the settings in turn, and a setting counts by its worst.
    winner = min(range(settings), key=lambda i: max(map(_weakness, best[i::settings])))
    marked = []
    for i, rivals in enumerate(settings_of(rows)):
        won = i % settings == winner
        marked += [
            r._replace(passed_over=not won).with_cells(selected=won and r.best) for r in rivals
        ]
    return marked


def _weakness(row: Answer) -> Real:
    """A number that is smaller for a row that proves more."""
    claim = row.basis.claim
    if row.cells["epsilon"] is None:  # it has no answer
        return math.inf
    if claim is None or not claim.has_bound:
        weakness: Real = row.cells["epsilon"]
    else:
        weakness = -row.cells["lower"] if claim.quantity.higher_is_better else row.cells["bound"]
    return weakness
